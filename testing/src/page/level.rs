//! Each level's part of a page: its picture, what is drawn over that, and the list of its marks.
//!
//! The SVG is in the level's units, with y negated. Pins are HTML, so that zooming leaves their size alone.

use std::collections::BTreeSet;

use gamma_engine::render::RenderError;
use gamma_engine::{Aabb, Vector};
use gamma_levels::Loaded;
use gamma_output::encode_png;
use gamma_render_headless::HeadlessRenderer;

use super::marks::Mark;
use super::summary::sentence;
use super::{Page, tape};
use crate::markup::{data_url, escape};
use crate::picture::{Screenshotter, Trail};

/// The most pixels in all of a page's pictures together.
const MOST_PIXELS: u32 = 24_000_000;

/// A level as the game draws it.
pub(super) struct Map {
    /// What the picture shows.
    pub(super) area: Aabb,
    png: Vec<u8>,
}

impl Map {
    /// The `viewBox` of an SVG that it fills.
    pub(super) fn view_box(&self) -> String {
        let Vector { x: width, y: height } = self.area.size();
        format!("{} {width} {height}", point((self.area.left, self.area.top).into()))
    }
}

impl Page<'_> {
    pub(super) fn maps(&self, loaded: &Loaded) -> Result<Vec<Map>, RenderError> {
        let mut screenshotter = Screenshotter::new(loaded, Box::new(HeadlessRenderer::new()));
        let most_pixels = MOST_PIXELS / self.levels.len() as u32;
        let maps = self.levels.iter().map(|world| {
            let (image, area) = screenshotter.take_level(world, most_pixels)?;
            Ok(Map { area, png: encode_png(&image) })
        });
        maps.collect()
    }

    /// The key to the colours. Each entry is a checkbox, by which the style sheet hides a layer.
    pub(super) fn legend(&self) -> String {
        let mut kinds: Vec<_> = self.marks.iter().map(|it| it.kind).collect();
        kinds.sort();
        let mut layers = vec![("route", "Route")];
        if (0..self.levels.len()).any(|level| !self.ground(level).is_empty()) {
            layers.push(("ground", "Ground covered"));
        }
        layers.extend(kinds.into_iter().map(|it| (it.class(), it.label())));
        layers.dedup();
        let switches = layers.into_iter().map(|(class, label)| {
            format!("<label style=\"--ink: var(--{class})\"><input type=\"checkbox\" id=\"show-{class}\" checked>{label}</label>")
        });
        let zoom = "<label class=\"zoom\"><input type=\"checkbox\" id=\"zoom\">Zoom in</label>";
        format!("<nav>{}{zoom}</nav>\n", String::from_iter(switches))
    }

    pub(super) fn sections(&self, maps: &[Map]) -> String {
        maps.iter().enumerate().map(|(level, map)| self.section(level, map)).collect()
    }

    fn section(&self, level: usize, map: &Map) -> String {
        let marks = || (1..).zip(&self.marks).filter(|it| it.1.level == level);
        let (name, size) = (escape(self.levels[level].level_name()), map.area.size());
        let pins: String = marks().map(|(number, mark)| pin(number, mark, map.area)).collect();
        let notes: String = marks().map(|(number, mark)| self.note(number, mark)).collect();
        let (needs, view_box, layers) = (self.needs(level), map.view_box(), self.layers(level));
        let (x, y, width, height) = (map.area.left, -map.area.top, size.x, size.y);
        format!(
            "<article id=\"level{level}\"><h2>{name} {needs}</h2>\n<div class=\"window\">\
             <div class=\"map\" style=\"--width: {width}; --height: {height}\">\
             <svg viewBox=\"{view_box}\" role=\"img\" aria-label=\"{name}\">\
             <image id=\"picture{level}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" href=\"{}\"/>\n\
             {layers}</svg>{pins}</div></div>\n<ol>{notes}</ol></article>\n",
            data_url(&map.png)
        )
    }

    /// All that is drawn over a level's picture, from the back.
    fn layers(&self, level: usize) -> String {
        let (inside, rim) = (boxes(self.ground(level)), outline(self.ground(level)));
        let mut svg =
            format!("<g class=\"ground\"><path d=\"{inside}\"/><path d=\"{rim}\"/></g>\n");
        svg += &line("route", self.route.legs_in(level).map(|leg| &leg.points[..]));
        if let Some(it) = self.findings.route.exploration().filter(|it| it.nearest.level() == level)
        {
            svg += &format!("<path class=\"goal\" d=\"{}\"/>\n", boxes(&it.goals));
        }
        for mark in self.marks.iter().filter(|it| it.level == level) {
            let class = mark.kind.class();
            let trail = mark.inputs.as_ref().map(|inputs| Trail::new(self.findings.game, inputs));
            let legs = trail.iter().flat_map(|it| it.legs_in(level));
            svg += &line(class, legs.map(|leg| &leg.points[..]));
            svg += &format!("<path class=\"site {class}\" d=\"{}\"/>\n", boxes(&[mark.site]));
        }
        svg
    }

    pub(super) fn ground(&self, level: usize) -> &[Aabb] {
        match (self.findings.soft_locks, self.findings.route.exploration()) {
            (Some(found), _) => &found.levels[level].reached,
            (None, Some(it)) if it.nearest.level() == level => &it.reached,
            _ => &[],
        }
    }

    fn note(&self, number: usize, mark: &Mark) -> String {
        let (class, text) = (mark.kind.class(), sentence(&mark.text));
        let tape =
            mark.inputs.as_ref().map(|it| tape(self.findings.game, it, "A tape that leads there"));
        let tape = tape.unwrap_or_default();
        format!(
            "<li id=\"mark{number}\" class=\"{class}\"><i>{number}</i><div>{text}{tape}</div></li>\n"
        )
    }
}

/// A numbered link to a mark's note, which stands on top of its site.
fn pin(number: usize, mark: &Mark, area: Aabb) -> String {
    let percent = |part: f64, whole: f64| (100.0 * part / whole).clamp(0.0, 100.0);
    let left = percent((mark.site.center().x - area.left).into(), area.size().x.into());
    let top = percent((area.top - mark.site.top).into(), area.size().y.into());
    let (class, title) = (mark.kind.class(), escape(&mark.text));
    format!(
        "<a class=\"pin {class}\" href=\"#mark{number}\" title=\"{title}\" style=\"--left: {left:.2}%; --top: {top:.2}%\">{number}</a>"
    )
}

/// Lines through each list of points, over a dark casing that sets them off from any art.
fn line<'a>(class: &str, legs: impl Iterator<Item = &'a [Vector]>) -> String {
    let legs = legs.map(|points| {
        let points = points.iter().step_by(2).chain(points.last()).map(|&it| point(it));
        format!("M{}", Vec::from_iter(points).join(" "))
    });
    match String::from_iter(legs) {
        path if path.is_empty() => path,
        path => format!(
            "<g class=\"line {class}\"><path class=\"casing\" d=\"{path}\"/><path d=\"{path}\"/></g>\n"
        ),
    }
}

/// Path data for boxes. Neighbours in a row are joined.
fn boxes(all: &[Aabb]) -> String {
    let mut all = all.to_vec();
    all.sort_by_key(|it| (it.bottom, it.top, it.left));
    all.dedup_by(|next, run| {
        let is_joined = (next.bottom, next.top, next.left) == (run.bottom, run.top, run.right);
        run.right = if is_joined { next.right } else { run.right };
        is_joined
    });
    let path =
        |it: Aabb| format!("M{}H{}V{}H{}z", point(it.position()), it.right, -it.top, it.left);
    all.into_iter().map(path).collect()
}

/// Path data for the edges of squares that no two of them share.
fn outline(squares: &[Aabb]) -> String {
    let mut edges = BTreeSet::new();
    for &Aabb { left, bottom, right, top } in squares {
        let sides = [
            [left, bottom, right, bottom],
            [left, top, right, top],
            [left, bottom, left, top],
            [right, bottom, right, top],
        ];
        sides.into_iter().for_each(|side| _ = edges.remove(&side) || edges.insert(side));
    }
    edges.into_iter().map(|[x, y, to_x, to_y]| format!("M{x} {} {to_x} {}", -y, -to_y)).collect()
}

fn point(Vector { x, y }: Vector) -> String {
    format!("{:.2} {:.2}", x.to_f64(), -y.to_f64())
}
