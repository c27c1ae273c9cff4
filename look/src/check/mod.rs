//! Mistakes that only show once a look is whole and the sizes of its images are known.

mod perspective;

use gamma_engine::{EventKind, did_you_mean, offering, same_name};
use glam::{DVec2, DVec3, UVec2};

use super::{Effect, Fit, Frames, Hud, Look, Particles, Template};
use crate::assets::Assets;

pub(crate) const NO_PERSPECTIVE: &str = "this program was built without the feature `perspective`";

/// Something in a [`Look`] that cannot be drawn as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LookDiagnostic {
    /// The keys that lead to it, such as `["templates", "hero", "frame"]`. Lists count from `"0"`.
    pub key: Vec<String>,
    /// What is wrong.
    pub message: String,
}

impl Look {
    /// Every mistake in this look. Images that `assets` lacks are passed over, and `own_events`
    /// are known beside the stock ones.
    pub fn mistakes(&self, assets: &Assets, own_events: &[&str]) -> Vec<LookDiagnostic> {
        let mut check = Check { look: self, own_events, table: Vec::new(), found: Vec::new() };
        for (name, template) in &self.templates {
            check.within(&["templates", name]).template(template, assets);
        }
        check.scenery();
        check.perspective();
        check.hud();
        for (name, effect) in &self.effects {
            check.effect(name, effect);
        }
        check.found
    }
}

struct Check<'a> {
    look: &'a Look,
    own_events: &'a [&'a str],
    /// The keys of the table that is being checked.
    table: Vec<String>,
    found: Vec<LookDiagnostic>,
}

impl Check<'_> {
    fn within(&mut self, table: &[&str]) -> &mut Self {
        self.table = table.iter().map(ToString::to_string).collect();
        self
    }

    fn report(&mut self, key: &[&str], message: String) {
        let key = self.table.iter().cloned().chain(key.iter().map(ToString::to_string)).collect();
        self.found.push(LookDiagnostic { key, message });
    }

    /// Reports a fixed `message` if something `is_wrong`.
    fn refuse(&mut self, is_wrong: bool, key: &[&str], message: &str) {
        if is_wrong {
            self.report(key, message.into());
        }
    }

    fn positive<const N: usize>(&mut self, fields: [(&str, Option<f64>); N]) {
        for (key, _) in fields.iter().filter(|it| it.1.is_some_and(|value| value <= 0.0)) {
            self.report(&[key], format!("`{key}` must be greater than 0"));
        }
    }

    fn template_name(&mut self, key: &[&str], name: Option<&String>) {
        if let Some(name) = name.filter(|name| !self.look.has_template(name)) {
            let known =
                self.look.templates.keys().map(String::as_str).chain(super::STOCK_TEMPLATES);
            self.report(key, format!("there is no template `{name}`{}", hint(name, known)));
        }
    }

    fn template(&mut self, template: &Template, assets: &Assets) {
        self.positive([
            ("pixels_per_unit", template.pixels_per_unit),
            ("size", template.size.map(|size| DVec2::from(size).min_element())),
            ("scale", template.scale.map(|scale| DVec3::from(scale).min_element())),
            ("frame_size", template.frame_size.map(|[width, height]| width.min(height).into())),
        ]);
        let lacks_border = template.fit == Some(Fit::NineSlice) && template.border.is_none();
        self.refuse(lacks_border, &["fit"], "`nine_slice` needs a `border`");
        for name in template.edges.iter().flat_map(|edges| &edges.joins) {
            self.template_name(&["edges", "joins"], Some(name));
        }
        self.template_name(&["top"], template.top.as_ref());
        if let Some(model) = self.look.model_of(template, assets) {
            return self.model(template, model);
        }
        let Some(path) = &template.image else {
            let is_animated = !template.animations.is_empty() && template.model.is_none();
            self.refuse(is_animated, &["animations"], "`animations` needs an `image` or a `model`");
            self.refuse(template.edges.is_some(), &["edges"], "`edges` needs an `image`");
            return self.refuse(template.frame.is_some(), &["frame"], "`frame` needs an `image`");
        };
        let Some(file) = assets.image_file(path) else { return };
        let (frames, size) = (Frames::new(template, file), file.size);
        let outside = |[x, y, width, height]: [u32; 4]| {
            width.min(height) == 0 || x + width > size.x || y + height > size.y
        };
        let image = format!("the image, which is {}x{}", size.x, size.y);
        if template.region.is_some_and(|region| outside(region.map(u32::from))) {
            self.report(&["region"], format!("`region` is not inside {image}"));
        } else if frames.count() == 0 {
            self.report(&["frame_size"], format!("no frame that large fits {image}"));
        } else {
            self.frames(template, &frames);
        }
    }

    fn frames(&mut self, template: &Template, frames: &Frames) {
        self.frame_numbers(&["frame"], template.frame.as_slice(), frames);
        for (name, animation) in &template.animations {
            let numbers = frames.numbers(name, animation);
            self.frame_numbers(&["animations", name, "frames"], numbers, frames);
            if numbers.is_empty() {
                let tags = frames.tag_names();
                let message = match &animation.tag {
                    Some(tag) => format!("the image has no tag `{tag}`{}", hint(tag, tags)),
                    None => format!("the animation `{name}` needs `frames`"),
                };
                self.report(&["animations", name], message);
            }
            let is_stopped = animation.fps.is_some_and(|fps| fps <= 0.0);
            self.refuse(is_stopped, &["animations", name, "fps"], "`fps` must be greater than 0");
        }
        let Some(edges) = &template.edges else { return };
        self.frame_numbers(&["edges", "inner_corners"], edges.inner_corners.as_slice(), frames);
        self.frame_numbers(&["edges", "variants"], &edges.variants, frames);
        let idle = template.animations.get("idle").map(|idle| frames.numbers("idle", idle));
        let first = [template.frame.unwrap_or(0)];
        let (grid, block) = (frames.grid(), UVec2::splat(4));
        let is_cramped = |&frame: &u32| frames.place(frame).saturating_add(block).cmpgt(grid).any();
        if idle.unwrap_or(&first).iter().any(is_cramped) {
            let need = "`edges` needs a block of 4 by 4 frames, from `frame` to the right and down";
            self.report(&["edges"], format!("{need}; the image has {} by {}", grid.x, grid.y));
        }
    }

    fn frame_numbers(&mut self, key: &[&str], numbers: &[u32], frames: &Frames) {
        if let Some(frame) = numbers.iter().find(|&&frame| frame >= frames.count()) {
            let message = match frames.count() {
                1 => "the image is one frame, until `frame_size` cuts it up".into(),
                count => format!("the image has frames 0 to {}", count - 1),
            };
            self.report(key, format!("there is no frame {frame}: {message}"));
        }
    }

    fn scenery(&mut self) {
        let Look { camera, light, background, font, .. } = self.look;
        self.within(&["camera"]).positive([
            ("height", camera.height),
            ("zoom", camera.zoom),
            ("pixels_per_unit", camera.pixels_per_unit),
            ("region_size", camera.region_size.map(|[width, height]| width.min(height))),
        ]);
        for (index, it) in camera.regions.iter().flatten().enumerate() {
            self.within(&["camera", "regions", &index.to_string()]);
            self.positive([("width", Some(it.width)), ("height", Some(it.height))]);
            self.positive([("zoom", it.zoom)]);
        }
        self.within(&["font"]).positive([("size", font.size)]);
        for (name, light) in light {
            self.within(&["light", name])
                .positive([("radius", light.radius), ("angle", light.angle)]);
            let is_unclear = light.position.is_some() == light.attached.is_some();
            self.refuse(
                is_unclear && light.parallel_rays().is_none(),
                &[],
                "a light needs either a `position` or `attached`, or else a `direction` of three numbers",
            );
        }
        for (index, it) in background.iter().flatten().enumerate() {
            self.within(&["background", &index.to_string()]);
            self.positive([("width", it.width), ("height", it.height)]);
            self.template_name(&["template"], it.template.as_ref());
            let is_empty = it.image.is_none() && it.template.is_none() && it.color.is_none();
            self.refuse(is_empty, &[], "a background needs an `image`, a `template` or a `color`");
        }
    }

    fn hud(&mut self) {
        let Some(hud) = &self.look.hud else { return };
        let known = || hud.parts().flat_map(|(part, _)| Hud::names_of(part));
        for name in hud.hidden.iter().filter(|name| !known().any(|known| known == *name)) {
            let message = format!("the HUD has no part `{name}`{}", hint(name, known()));
            self.within(&["hud"]).report(&["hidden"], message);
        }
        for (part, items) in hud.parts() {
            for (index, item) in items.iter().enumerate() {
                self.within(&["hud", part, &index.to_string()])
                    .template_name(&["icon"], item.icon.as_ref());
                self.positive([("player", item.player.map(f64::from))]);
                let lacks_part = item.repeat && (item.icon.is_none() || item.value.is_none());
                self.refuse(lacks_part, &["repeat"], "`repeat` needs an `icon` and a `value`");
                self.positive([("max", item.max)]);
                self.refuse(
                    item.is_bar() && item.repeat,
                    &["bar"],
                    "an item is a `bar` or it has `repeat`",
                );
                let is_health = item.value.as_ref().map(|value| same_name(value, "health"));
                let lacks_part =
                    item.is_bar() && is_health.is_none_or(|it| !it && item.max.is_none());
                self.refuse(
                    lacks_part,
                    &["bar"],
                    "a `bar` needs a `value`, and a `max` unless that is `health`",
                );
            }
        }
    }

    /// A game may emit events that it does not declare, so only an effect's name, or a near miss, is refused.
    fn event(&mut self, name: &str, effect: &Effect) {
        let own = self.own_events;
        let known = || EventKind::STOCK.iter().map(|kind| kind.name()).chain(own.iter().copied());
        let on = effect.on.as_deref().unwrap_or(name);
        let near = hint(on, known());
        if effect.every.is_some() || known().any(|known| same_name(known, on)) {
            return;
        }
        if effect.on.is_none() {
            let message = format!("`{on}` is no known event, so this effect needs `on` or `every`");
            self.report(&[], message + &near);
        } else if on != name && !near.is_empty() {
            self.report(&["on"], format!("there is no event `{on}` (for a game's own, give the effect that name too){near}"));
        }
    }

    fn effect(&mut self, name: &str, effect: &Effect) {
        self.within(&["effects", name]).positive([("every", effect.every)]);
        self.event(name, effect);
        let lengths = [
            ("particles", effect.particles.as_ref().and_then(|particles| particles.seconds)),
            ("shake", effect.shake.and_then(|shake| shake.seconds)),
            ("fade", effect.fade.and_then(|fade| fade.seconds)),
            ("message", effect.message.as_ref().and_then(|message| message.seconds)),
        ];
        for (table, seconds) in lengths {
            self.within(&["effects", name, table]).positive([("seconds", seconds)]);
        }
        let Some(particles) = &effect.particles else { return };
        self.within(&["effects", name, "particles"]).positive([("size", particles.size)]);
        self.template_name(&["template"], particles.template.as_ref());
        let message = format!("a burst has at most {} particles", Particles::MAX_COUNT);
        self.refuse(particles.count > Some(Particles::MAX_COUNT), &["count"], &message);
    }
}

fn hint<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    offering(did_you_mean(name, known))
}
