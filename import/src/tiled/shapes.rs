//! The shape of an object: a rectangle, a point, an ellipse, a capsule, a polygon or a polyline.

use glam::{DAffine2, DVec2, dvec2};

use super::element::{Element, finite};
use crate::Result;
use crate::shape::{Rect, Shape, rotation};

/// An object's shape within its layer or tile.
pub(super) fn shape(object: &Element) -> Result<Shape> {
    let area = Rect::at(DVec2::ZERO, object.pair(["width", "height"], 0.0)?);
    let is = |kind| object.child(kind).is_some() || object.flag(kind, false);
    let shape = if is("polygon") {
        Shape::Polygon(points(object, "polygon")?)
    } else if is("polyline") {
        Shape::Line(points(object, "polyline")?)
    } else if is("point") || area.size() == DVec2::ZERO {
        Shape::Box(Rect::default())
    } else if is("ellipse") {
        Shape::rounded(area, area.size() / 2.0)
    } else if is("capsule") {
        Shape::rounded(area, DVec2::splat(area.size().min_element() / 2.0))
    } else {
        Shape::Box(area)
    };
    Ok(shape.transformed(placement(object)?))
}

pub(super) fn placement(object: &Element) -> Result<DAffine2> {
    let position = DAffine2::from_translation(object.pair(["x", "y"], 0.0)?);
    Ok(position * rotation(object.number("rotation", 0.0)?))
}

/// XML has one element with all the points, and JSON an element for each.
fn points(object: &Element, kind: &'static str) -> Result<Vec<DVec2>> {
    let Some(list) = object.child(kind).and_then(|outline| outline.get("points")) else {
        return object.all(kind).map(|point| point.pair(["x", "y"], 0.0)).collect();
    };
    let point =
        |text: &str| text.split_once(',').and_then(|(x, y)| Some(dvec2(finite(x)?, finite(y)?)));
    let checked =
        |text| point(text).ok_or_else(|| object.diagnostic(format!("`{text}` is not a point")));
    list.split_whitespace().map(checked).collect()
}
