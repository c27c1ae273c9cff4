//! A box from whichever of its edges, sizes and centre a spec gives.

use super::{FieldError, Fields};
use crate::{Aabb, Fixed, Vector};

/// The fields that say where an entity is and how large, rather than what it is.
pub(crate) const BOX_FIELDS: [&str; 9] =
    ["left", "right", "width", "x", "bottom", "top", "height", "y", "points"];

/// Numbers such as thirds are rounded, so sums of them may be out by this much.
const ROUNDING: Fixed = Fixed(2);

/// What is known of a box.
#[derive(Clone, Copy)]
pub(crate) struct Outline([Extent; 2]);

/// What is known of a box along one axis.
#[derive(Clone, Copy)]
struct Extent {
    /// The fields for the four below, in order.
    names: [&'static str; 4],
    low: Option<Fixed>,
    high: Option<Fixed>,
    size: Option<Fixed>,
    center: Option<Fixed>,
}

impl Outline {
    pub(crate) fn read(fields: &mut Fields) -> Self {
        let mut extent = |names: [&'static str; 4], low_doc, high_doc| {
            let docs = [low_doc, high_doc, "In units.", "The centre, in units."];
            let [low, high, size, center] =
                [0, 1, 2, 3].map(|at| fields.optional_number(names[at], docs[at]));
            Extent { names, low, high, size, center }
        };
        let (across, up) = (["left", "right", "width", "x"], ["bottom", "top", "height", "y"]);
        let mut x = extent(across, "The left edge, in units.", "The right edge, in units.");
        let mut y = extent(up, "The bottom edge, in units.", "The top edge, in units.");
        if let Some(points) = fields.points("points", "Two or more points, which the box encloses.")
        {
            let hull = Aabb::around(points.iter().map(|&point| Aabb::at(point, Vector::ZERO)));
            match hull.filter(|hull| hull.size().x > 0 && hull.size().y > 0) {
                Some(hull) => {
                    x.take_edges(hull.left, hull.right, fields);
                    y.take_edges(hull.bottom, hull.top, fields);
                }
                None => fields.complain(
                    "points",
                    "`points` must hold two or more points that enclose some area",
                ),
            }
        }
        Self([x, y])
    }

    /// Uses `size` on each axis whose size is not given and cannot be worked out.
    pub(crate) fn or_size(mut self, size: Vector) -> Self {
        for (extent, size) in self.0.iter_mut().zip([size.x, size.y]) {
            if extent.anchors() < 2 {
                extent.size.get_or_insert(size);
            }
        }
        self
    }

    /// Puts the box at `place(size)` on each axis where nothing says where it is.
    pub(crate) fn or_position(mut self, place: impl FnOnce(Vector) -> Vector) -> Self {
        let [width, height] = self.0.map(|extent| extent.size.unwrap_or_default());
        let position = place(Vector::new(width, height));
        for (extent, low) in self.0.iter_mut().zip([position.x, position.y]) {
            if extent.anchors() == 0 {
                extent.low = Some(low);
            }
        }
        self
    }

    /// The box, or a complaint in `fields` for each axis that has too little or too much said of it.
    pub(crate) fn bounds(self, fields: &mut Fields) -> Option<Aabb> {
        // A field that could not be read would be reported again as missing.
        if !fields.errors.is_empty() {
            return None;
        }
        let [x, y] =
            self.0.map(|extent| extent.edges().map_err(|error| fields.errors.push(error)).ok());
        let ((left, right), (bottom, top)) = x.zip(y)?;
        Some(Aabb { left, bottom, right, top })
    }
}

impl Extent {
    fn anchors(&self) -> usize {
        [self.low, self.high, self.center].iter().flatten().count()
    }

    fn take_edges(&mut self, low: Fixed, high: Fixed, fields: &mut Fields) {
        for (name, edge, value) in
            [(self.names[0], &mut self.low, low), (self.names[1], &mut self.high, high)]
        {
            if edge.replace(value).is_some_and(|given| given != value) {
                let message = format!("`{name}` contradicts `points`, which make it {value}");
                fields.complain(name, message);
            }
        }
    }

    fn edges(self) -> Result<(Fixed, Fixed), FieldError> {
        let [low_name, high_name, size_name, center_name] = self.names;
        let error = |field, message: String| Err(FieldError::new(field, message));
        let (low, high, from) = match (self.low, self.high, self.size, self.center) {
            (_, _, Some(size), _) if size <= 0 => {
                return error(size_name, format!("`{size_name}` must be more than zero"));
            }
            (Some(low), Some(high), ..) => (low, high, [low_name, high_name]),
            (Some(low), _, Some(size), _) => (low, low + size, [low_name, size_name]),
            (_, Some(high), Some(size), _) => (high - size, high, [size_name, high_name]),
            (.., Some(size), Some(center)) => {
                (center - size / 2, center - size / 2 + size, [size_name, center_name])
            }
            (Some(low), .., Some(center)) => (low, center * 2 - low, [low_name, center_name]),
            (_, Some(high), _, Some(center)) => (center * 2 - high, high, [center_name, high_name]),
            _ => {
                let any_two =
                    format!("`{low_name}`, `{high_name}`, `{size_name}` and `{center_name}`");
                let message = format!("too little is said of this box: give two of {any_two}");
                return Err(FieldError::general(message));
            }
        };
        let [first, second] = from;
        if high <= low {
            return error(second, format!("`{second}` must be more than `{first}`"));
        }
        for (name, given, found) in
            [(size_name, self.size, high - low), (center_name, self.center, (low + high) / 2)]
        {
            if let Some(given) = given.filter(|&given| (given - found).abs() > ROUNDING) {
                let message = format!(
                    "`{name}` is {given}, which contradicts `{first}` and `{second}`: they make it {found}"
                );
                return error(name, message);
            }
        }
        if low < Aabb::WORLD.left || high > Aabb::WORLD.right {
            let field =
                if low < Aabb::WORLD.left || low > Aabb::WORLD.right { first } else { second };
            let message = "this box lies outside the world, whose limit is 50,000 units each way";
            return error(field, message.into());
        }
        Ok((low, high))
    }
}
