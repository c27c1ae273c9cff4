//! The list of shapes that painters fill for one frame.

use std::fmt::{Display, Write};
use std::ops::Range;

use gamma_engine::render::Color;
use gamma_engine::{Aabb, Entity, EntityRef, Fixed, Vector};

/// What a game's own code adds to one frame. Later shapes cover earlier ones.
///
/// Places are in the level's units, unless a shape is put [on the screen](Shape::on_screen). In both
/// spaces y points up. Once warm, drawing allocates nothing.
///
/// ```
/// use gamma_engine::World;
/// use gamma_engine::render::Color;
/// use gamma_look::Drawing;
///
/// fn leash(world: &World, drawing: &mut Drawing) {
///     let hero = drawing.bounds(world.character()).center();
///     drawing.line((5, 1), hero).color(Color::rgb(200, 150, 90)).size(0.05);
///     drawing.text(format_args!("Tick {}", world.tick()), (20, 30)).on_screen().align(0.0);
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    shapes: Vec<Shape>,
    /// The shapes' texts and template names, end to end.
    words: String,
    /// In the order of their entities.
    tints: Vec<(Entity, Color)>,
    visible: Aabb,
    screen: Aabb,
    alpha: f64,
}

/// One thing to draw, with how to draw it. Its methods can be chained.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// What it is, and where.
    pub figure: Figure,
    /// See [`color`](Self::color).
    pub color: Option<Color>,
    /// See [`size`](Self::size).
    pub size: Option<f64>,
    /// See [`z`](Self::z).
    pub z: Option<f64>,
    /// See [`rotation`](Self::rotation).
    pub rotation: f64,
    /// See [`align`](Self::align).
    pub align: f64,
    /// See [`facing_left`](Self::facing_left).
    pub faces_left: bool,
    /// See [`on_screen`](Self::on_screen).
    pub is_on_screen: bool,
}

/// The kinds of [`Shape`]. A range stands for some of the drawing's [`words`](Drawing::words).
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// From one point to another.
    Line(Vector, Vector),
    /// A filled box.
    Rect(Aabb),
    /// A template's name, and the box that wears it.
    Sprite(Range<usize>, Aabb),
    /// A box, and how full it is from 0 to 1.
    Bar(Aabb, f64),
    /// Text, and the point that it is centred on.
    Text(Range<usize>, Vector),
}

impl Drawing {
    /// How high the screen is in screen space, whatever its pixels.
    pub const SCREEN_HEIGHT: f64 = 720.0;

    /// A straight line, by default white and 0.1 units or 3 screen units wide.
    pub fn line(&mut self, from: impl Into<Vector>, to: impl Into<Vector>) -> &mut Shape {
        self.add(Figure::Line(from.into(), to.into()))
    }

    /// A filled box, by default white.
    pub fn rect(&mut self, area: Aabb) -> &mut Shape {
        self.add(Figure::Rect(area))
    }

    /// A template's idle animation, as an entity with this box would wear it. On the screen it is
    /// stretched over the box. A name that the level lacks is drawn magenta.
    pub fn sprite(&mut self, template: &str, area: Aabb) -> &mut Shape {
        let name = self.keep(template);
        self.add(Figure::Sprite(name, area))
    }

    /// A framed bar, by default red, that is filled from the left as far as `value` is of `most`.
    pub fn bar(&mut self, area: Aabb, value: impl Into<f64>, most: impl Into<f64>) -> &mut Shape {
        self.add(Figure::Bar(area, value.into() / most.into()))
    }

    /// A [`bar`](Self::bar) just above an entity.
    pub fn health_bar(
        &mut self,
        entity: EntityRef,
        value: impl Into<f64>,
        most: impl Into<f64>,
    ) -> &mut Shape {
        let bounds = self.bounds(entity);
        let width = bounds.size().x.max(Fixed::from(1.25));
        let corner = Vector::new(bounds.center().x - width / 2, bounds.top + 0.25);
        self.bar(Aabb::at(corner, (width, 0.22)), value, most)
    }

    /// Text in the level's font, centred on a point. It is translated, and each `{value}` is filled
    /// in. It breaks only where it has a line break.
    pub fn text(&mut self, text: impl Display, at: impl Into<Vector>) -> &mut Shape {
        let text = self.keep(text);
        self.add(Figure::Text(text, at.into()))
    }

    /// Multiplies an entity's colours, in place of any earlier tint. A transparent one hides it.
    pub fn tint(&mut self, entity: Entity, color: Color) {
        match self.tints.binary_search_by_key(&entity, |it| it.0) {
            Ok(place) => self.tints[place].1 = color,
            Err(place) => self.tints.insert(place, (entity, color)),
        }
    }

    /// Where an entity's box is drawn in this frame, which may fall between two ticks.
    pub fn bounds(&self, entity: EntityRef) -> Aabb {
        let Vector { x, y } = entity.moved();
        let lag = self.alpha - 1.0;
        entity.bounds().moved((x.to_f64() * lag, y.to_f64() * lag))
    }

    /// How far this frame is from the tick before, at 0, to the world's own, at 1.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// The part of the level that is in view.
    pub fn visible(&self) -> Aabb {
        self.visible
    }

    /// The screen, in screen space: from (0, 0) up to 720, and as wide as its shape makes it.
    pub fn screen(&self) -> Aabb {
        self.screen
    }

    fn add(&mut self, figure: Figure) -> &mut Shape {
        self.shapes.push_mut(Shape {
            figure,
            color: None,
            size: None,
            z: None,
            rotation: 0.0,
            align: 0.5,
            faces_left: false,
            is_on_screen: false,
        })
    }

    fn keep(&mut self, text: impl Display) -> Range<usize> {
        let start = self.words.len();
        _ = write!(self.words, "{text}");
        start..self.words.len()
    }
}

/// For a presenter, which starts each drawing and then reads it.
impl Drawing {
    /// Empties it for a frame of that `aspect`, which is width over height.
    pub fn begin(&mut self, visible: Aabb, aspect: f64, alpha: f64) {
        self.shapes.clear();
        self.words.clear();
        self.tints.clear();
        let screen = Aabb::new(0, 0, aspect * Self::SCREEN_HEIGHT, Self::SCREEN_HEIGHT);
        (self.visible, self.screen, self.alpha) = (visible, screen, alpha);
    }

    /// In the order in which they were added.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// The text or the template name of a [`Figure`].
    pub fn words(&self, range: &Range<usize>) -> &str {
        self.words.get(range.clone()).unwrap_or_default()
    }

    /// Whether any entity is tinted.
    pub fn has_tints(&self) -> bool {
        !self.tints.is_empty()
    }

    /// The tint of an entity, which is white if it has none.
    pub fn tint_of(&self, entity: Entity) -> Color {
        let place = self.tints.binary_search_by_key(&entity, |it| it.0);
        place.map_or(Color::WHITE, |place| self.tints[place].1)
    }
}

impl Shape {
    /// Gives it a colour, which for a sprite is a tint.
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.color = Some(color);
        self
    }

    /// Gives a line its width, or text the height of its letters, in the units of its space.
    pub fn size(&mut self, size: impl Into<f64>) -> &mut Self {
        self.size = Some(size.into());
        self
    }

    /// Puts it among the entities and under the light, in front of the terrain and behind the
    /// characters of that `z`. Without one it is over the whole level and unlit, as text always is.
    pub fn z(&mut self, z: impl Into<f64>) -> &mut Self {
        self.z = Some(z.into());
        self
    }

    /// Turns a box, a sprite or a bar anticlockwise about its centre.
    pub fn rotation(&mut self, degrees: impl Into<f64>) -> &mut Self {
        self.rotation = degrees.into();
        self
    }

    /// Says which part of each line of text is at its point: 0 is the left end, and 1 the right.
    pub fn align(&mut self, share: f64) -> &mut Self {
        self.align = share;
        self
    }

    /// Mirrors a sprite, as an entity does that faces left.
    pub fn facing_left(&mut self, faces_left: bool) -> &mut Self {
        self.faces_left = faces_left;
        self
    }

    /// Measures it in [screen space](Drawing::screen), and draws it over the HUD.
    pub fn on_screen(&mut self) -> &mut Self {
        self.is_on_screen = true;
        self
    }
}
