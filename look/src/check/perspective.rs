//! Mistakes in what a look says about depth.

use super::{Check, NO_PERSPECTIVE};
use crate::model::Model;
use crate::{Direction, Fit, Look, Template};

impl Check<'_> {
    pub(super) fn perspective(&mut self) {
        let Look { camera, light, fog, .. } = self.look;
        let is_lacking = camera.is_perspective() && !cfg!(feature = "perspective");
        self.within(&["camera"]).refuse(is_lacking, &["projection"], NO_PERSPECTIVE);
        for (key, degrees, range) in
            [("fov", camera.fov, 1.0..=120.0), ("tilt", camera.tilt, -60.0..=60.0)]
        {
            if degrees.is_some_and(|degrees| !range.contains(&degrees)) {
                let (least, most) = range.into_inner();
                self.report(&[key], format!("`{key}` must be from {least} to {most} degrees"));
            }
        }
        let mut caster = None;
        for (name, light) in light {
            let is_zero = light.direction == Some(Direction::Vector([0.0; 3]));
            self.within(&["light", name]);
            self.refuse(is_zero, &["direction"], "`direction` must not be all zeros");
            if light.shadows != Some(true) {
                continue;
            } else if light.parallel_rays().is_none() {
                let how = "give it a `direction` of three numbers, and no `position` or `attached`";
                self.report(&["shadows"], format!("only a directional light casts shadows: {how}"));
            } else if let Some(other) = caster.replace(name) {
                self.report(
                    &["shadows"],
                    format!("only one light casts shadows, and `{other}` does"),
                );
            }
        }
        let is_backward =
            fog.is_some_and(|it| it.end.is_some_and(|end| end <= it.start.unwrap_or(0.0)));
        self.within(&["fog"]).refuse(is_backward, &["end"], "`end` must be greater than `start`");
    }

    pub(super) fn model(&mut self, template: &Template, model: &Model) {
        let is_tiled = matches!(template.fit, Some(Fit::Repeat | Fit::NineSlice));
        self.refuse(is_tiled, &["fit"], "a model's `fit` is `stretch` or `natural`");
        for (name, animation) in &template.animations {
            let is_stopped = animation.speed.is_some_and(|speed| speed <= 0.0);
            self.refuse(
                is_stopped,
                &["animations", name, "speed"],
                "`speed` must be greater than 0",
            );
            // If the template has an image too, the animation may be meant for that alone.
            let wanted = animation.tag.as_ref().unwrap_or(name);
            if model.find_animation(wanted).is_none() && template.image.is_none() {
                let names: Vec<_> = model.animation_names().map(|it| format!("`{it}`")).collect();
                let has = if names.is_empty() { "none".into() } else { names.join(", ") };
                let message = format!("the model has no animation `{wanted}`; it has {has}");
                self.report(&["animations", name], message);
            }
        }
    }
}
