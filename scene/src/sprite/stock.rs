//! How things look when no file says. The pictures are drawn in `stock.txt`.

use std::collections::BTreeMap;

use gamma_engine::render::{Color, Image};
use gamma_engine::{Spec, Value};
use gamma_look::Fit::{Repeat, Stretch};
use gamma_look::{Animation, Edges, Fit, Hex, Template};

/// A kind of thing that has a look of its own.
pub(crate) struct StockArt {
    /// The tags that make an entity this kind.
    tags: &'static [&'static str],
    /// The name of its template and of its image. No file's path or bare key starts with a space.
    pub name: &'static str,
    /// The second part of its [`Depth`](crate::depth::Depth), whatever art it is drawn with.
    pub rank: u8,
    fit: Fit,
}

impl StockArt {
    /// The white template that a bare `color` tints.
    pub(crate) const FLAT: &str = " flat";
    const GROUND: Self = Self { tags: &[], name: " ground", rank: 0, fit: Stretch };
    pub(crate) const SWING: &str = " swing";
    const HAZARD: &str = " hazard";

    pub(crate) fn of(spec: &Spec) -> &'static Self {
        let matches = |art: &&Self| art.tags.iter().any(|tag| spec.has_tag(tag));
        let art = STOCK_ART.iter().find(matches).unwrap_or(&Self::GROUND);
        let name = Self::name_by_fields(spec, art.name);
        name.and_then(|name| STOCK_ART.iter().find(|it| it.name == name)).unwrap_or(art)
    }

    /// Whether it goes about by itself, so that its model turns to face its way.
    pub(crate) fn is_creature(&self) -> bool {
        matches!(self.name, " character" | " enemy" | " bat" | " projectile")
    }

    /// Whether no tag or field gives it a part in play.
    pub(crate) fn is_plain(&self) -> bool {
        self.name == Self::GROUND.name
    }

    /// Whether its picture is that of a box in perspective, given whether it stops others.
    pub(crate) fn is_box(&self, is_solid: bool) -> bool {
        let materials = [Self::GROUND.name, " iron", " bricks", " one way", " crate"];
        self.name == " water" || is_solid && materials.contains(&self.name)
    }

    /// The kinds that no tag tells apart, where the tags alone give `usual`.
    fn name_by_fields(spec: &Spec, usual: &str) -> Option<&'static str> {
        let has_block = |name| spec.behaviours().any(|it| it == Some(name));
        let is = |field, value: Value| spec.get(field) == Some(&value);
        let blows_sideways =
            || spec.get("wind").is_some_and(|it| it.items().first() != Some(&0.into()));
        Some(match usual {
            " collectable" if spec.get("grants").is_some() => " ability",
            " collectable" if spec.get("heals").is_some() => " heart",
            " enemy" if has_block("chaser") && is("gravity", 0.into()) => " bat",
            _ if !has_block("zone") => return None,
            " ground" | Self::HAZARD if is("liquid", true.into()) => " water",
            _ if usual != Self::GROUND.name => return None,
            _ if blows_sideways() => " wind",
            _ => " zone",
        })
    }
}

/// An entity is of the first kind that has one of its tags, unless its fields name another.
const STOCK_ART: [StockArt; 22] = [
    StockArt { tags: &["character"], name: " character", rank: 2, fit: Stretch },
    StockArt { tags: &["enemy"], name: " enemy", rank: 1, fit: Stretch },
    StockArt { tags: &["key"], name: " key", rank: 0, fit: Stretch },
    StockArt { tags: &["projectile"], name: " projectile", rank: 1, fit: Stretch },
    StockArt { tags: &["spring"], name: " spring", rank: 0, fit: Stretch },
    StockArt { tags: &["checkpoint"], name: " checkpoint", rank: 0, fit: Stretch },
    StockArt { tags: &["switch"], name: " switch", rank: 0, fit: Stretch },
    StockArt { tags: &["gate", "shooter"], name: " iron", rank: 0, fit: Repeat },
    StockArt { tags: &["crumbling", "breakable"], name: " bricks", rank: 0, fit: Repeat },
    StockArt { tags: &["collectable"], name: " collectable", rank: 0, fit: Stretch },
    StockArt { tags: &["door"], name: " door", rank: 0, fit: Stretch },
    StockArt { tags: &["deathtouch"], name: StockArt::HAZARD, rank: 0, fit: Repeat },
    StockArt { tags: &["ladder"], name: " ladder", rank: 0, fit: Repeat },
    StockArt { tags: &["one_way"], name: " one way", rank: 0, fit: Repeat },
    StockArt { tags: &["moveable"], name: " crate", rank: 1, fit: Stretch },
    StockArt { tags: &[], name: " ability", rank: 0, fit: Stretch },
    StockArt { tags: &[], name: " heart", rank: 0, fit: Stretch },
    StockArt { tags: &[], name: " bat", rank: 1, fit: Stretch },
    StockArt { tags: &[], name: " water", rank: 0, fit: Repeat },
    StockArt { tags: &[], name: " wind", rank: 0, fit: Repeat },
    StockArt { tags: &[], name: " zone", rank: 0, fit: Repeat },
    StockArt { tags: &[], name: StockArt::SWING, rank: 0, fit: Stretch },
];

/// The lines of the paragraph of `stock.txt` that has this heading, if there is one.
fn paragraph(heading: &str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("stock.txt").lines().skip_while(move |line| *line != heading);
    lines.skip(1).take_while(|line| !line.is_empty())
}

/// The 4 by 4 block of 16-pixel tiles that [`Edges`] asks for: earth, with grass on top.
fn ground() -> Image {
    Image::from_fn(64, 64, |x, y| {
        // How far a pixel lies from the start and from the end of the slab, or of the strip beside it.
        let depths = |at: u32| if at < 48 { (at, 47 - at) } else { (at - 48, 63 - at) };
        let ((left, right), (top, bottom)) = (depths(x), depths(y));
        match top {
            0 => Color::rgb(0xa4, 0xe0, 0x6a),
            1..3 => Color::rgb(0x62, 0xb8, 0x52),
            3 if x % 4 < 2 => Color::rgb(0x62, 0xb8, 0x52),
            _ if top == 3 || left.min(right).min(bottom) == 0 => Color::rgb(0x4d, 0x40, 0x4c),
            _ => Color::rgb(0x6b, 0x58, 0x5c),
        }
    })
}

impl StockArt {
    /// The rows of its picture, and of the one that it shows while `active`, which may have none.
    fn frames(&self) -> [Vec<&'static str>; 2] {
        ["", " active"].map(|state| paragraph(&format!("{}{state}", self.name.trim())).collect())
    }

    fn template(&self) -> Template {
        let (image, fit) = (Some(self.name.into()), Some(self.fit));
        let mut template =
            Template { image, fit, pixels_per_unit: Some(16.0), ..Default::default() };
        let [_, active] = self.frames();
        if let Some(row) = active.first() {
            template.frame_size = Some([row.len(), active.len()].map(|side| side as u16));
            let animation = Animation { frames: vec![1], ..Animation::default() };
            template.animations.insert("active".into(), animation);
        }
        template
    }
}

pub(crate) fn stock_images() -> impl Iterator<Item = (&'static str, Image)> {
    let ink = |line: &str| (line.as_bytes()[0], line[1..].parse().expect("an ink is a colour"));
    let inks: BTreeMap<u8, Color> = paragraph("inks").map(ink).collect();
    let images = STOCK_ART.iter().map(move |art| {
        let rows = art.frames().concat();
        let color_at = |x, y| inks[&rows[y as usize].as_bytes()[x as usize]];
        (art.name, Image::from_fn(rows[0].len() as u32, rows.len() as u32, color_at))
    });
    images.chain([(StockArt::GROUND.name, ground())])
}

/// The templates that every level has. The first is the invisible one.
pub(super) fn stock_templates() -> Vec<(&'static str, Template)> {
    let flat = |color| Template { color: Some(Hex(color)), ..Template::default() };
    let edges = Some(Edges { joins: vec![StockArt::HAZARD.into()], ..Edges::default() });
    let ground = Template { frame_size: Some([16, 16]), edges, ..StockArt::GROUND.template() };
    let others = [
        ("invisible", flat(Color::TRANSPARENT)),
        ("cube", flat(Color::rgb(0, 0, 0x99))),
        ("redcube", flat(Color::rgb(0x99, 0, 0))),
        (StockArt::FLAT, flat(Color::WHITE)),
        (StockArt::GROUND.name, ground),
    ];
    others.into_iter().chain(STOCK_ART.iter().map(|art| (art.name, art.template()))).collect()
}
