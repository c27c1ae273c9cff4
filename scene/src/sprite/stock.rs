//! How things look when no file says.

use std::collections::BTreeMap;

use gamma_engine::Spec;
use gamma_engine::render::{Color, Image};

use gamma_look::{Animation, Edges, Fit, Hex, Template};

/// A kind of thing that has a look of its own.
pub(crate) struct StockArt {
    /// Any of these makes a thing this kind, unless it has a tag of an earlier kind.
    tags: &'static [&'static str],
    /// Of its template and of its image. No file's path or bare key starts with a space.
    pub name: &'static str,
    /// The second part of its [`Depth`](crate::depth::Depth), whatever art it is drawn with.
    pub rank: u8,
    fit: Fit,
    /// Letters of [`ink`], row by row. After a `/` comes how it looks while it is `active`.
    art: &'static str,
}

impl StockArt {
    /// The white template that a bare `color` tints.
    pub(crate) const FLAT: &str = " flat";
    const GROUND: Self = Self { tags: &[], name: " ground", rank: 0, fit: Fit::Stretch, art: "" };
    const HAZARD: &str = " hazard";

    pub(crate) fn of(spec: &Spec) -> &'static Self {
        let matches = |art: &&Self| art.tags.iter().any(|tag| spec.has_tag(tag));
        STOCK_ART.iter().find(matches).unwrap_or(&Self::GROUND)
    }
}

const STOCK_ART: [StockArt; 15] = [
    StockArt {
        tags: &["character"],
        name: " character",
        rank: 2,
        fit: Fit::Stretch,
        art: ".bbbbbbbbbb. bbllllllllbb bllbbbbbbbbb blbbwwbbwwbb bbbbwkbbwkbb bbbbwkbbwkbb
              bbbbwwbbwwbb bbbbbbbbbbbb bbbbbbnnnbbb bbbbbbbbbbbb bbbbbbbbbbbb bbbbbbbbbbbb
              nbbbbbbbbbbn nnnnnnnnnnnn .nnnn..nnnn. .nnnnn.nnnnn",
    },
    StockArt {
        tags: &["enemy"],
        name: " enemy",
        rank: 1,
        fit: Fit::Stretch,
        art: "...pppppppppp... .pppqqqqqqppppp. .pqqpppppppppppp ppqppkkpppppkkpp pppppwkkpppkkwpp
              pppppwwkpppwwkpp pppppwwkpppwwkpp pppppwwwpppwwwpp pppppppppppppppp pppppppppppppppp
              ppppppuwuuuwuppp ppppppuuuuuuuppp uppppppppppppppu uuuuuuuuuuuuuuuu .uuuuu....uuuuu.
              .uuuuuu...uuuuuu",
    },
    StockArt {
        tags: &["key"],
        name: " key",
        rank: 0,
        fit: Fit::Stretch,
        art: "............ ............ .oooo....... oyyyyo...... oyw.yyoooooo oy..yyyyyyyy
              oy..yyyyyyyy oyyyyo..y.yy .oooo...o.oo ............ ............ ............",
    },
    StockArt {
        tags: &["projectile"],
        name: " projectile",
        rank: 1,
        fit: Fit::Stretch,
        art: ".rrrr. rssyrr rsyyyr ryyyyr rryyrr .rrrr.",
    },
    StockArt {
        tags: &["spring"],
        name: " spring",
        rank: 0,
        fit: Fit::Stretch,
        art: "ssssssss rrrrrrrr .MmmmmM. ..MMmmM. .MmmMM.. ..MMmmM. .MmmmmM. MMMMMMMM",
    },
    StockArt {
        tags: &["checkpoint"],
        name: " checkpoint",
        rank: 0,
        fit: Fit::Stretch,
        art: "..yy........ ..kdmmmmmmmm ..kdmmmmmmm. ..kdmmmmmm.. ..kdmmmmm... ..kdmmmmmm..
              ..kdmmmmmmm. ..kdMMMMMMMM ..kd........ ..kd........ ..kd........ .MMMM....... /
              ..yy........ ..kdgggggggg ..kdggggggg. ..kdgggggg.. ..kdggggg... ..kdgggggg..
              ..kdggggggg. ..kdGGGGGGGG ..kd........ ..kd........ ..kd........ .MMMM.......",
    },
    StockArt {
        tags: &["switch"],
        name: " switch",
        rank: 0,
        fit: Fit::Stretch,
        art: ".ssssss. .rrrrrr. .rrrrrr. mmmmmmmm MMMMMMMM / ........ ........ .gggggg. mmmmmmmm
              MMMMMMMM",
    },
    StockArt {
        tags: &["gate", "shooter"],
        name: " iron",
        rank: 0,
        fit: Fit::Repeat,
        art: "mmmmmmmM mMmmmmMM mmmmmmmM mmmMMmmM mmmMMmmM mmmmmmmM mMmmmmMM MMMMMMMM",
    },
    StockArt {
        tags: &["crumbling", "breakable"],
        name: " bricks",
        rank: 0,
        fit: Fit::Repeat,
        art: "fffffffd tttttttd tttttttd dddddddd fffdffff tttdtttt tttdtttt dddddddd",
    },
    StockArt {
        tags: &["collectable"],
        name: " collectable",
        rank: 0,
        fit: Fit::Stretch,
        art: "....oooo.... ..ooyyyyoo.. .oyywwyyyyo. .oywyyyyyyo. oywyyooyyyyo oyyyyooyyyyo
              oyyyyooyyyyo oyyyyooyyyyo .oyyyyyyyyo. .oyyyyyyyyo. ..ooyyyyoo.. ....oooo....",
    },
    StockArt {
        tags: &["door"],
        name: " door",
        rank: 0,
        fit: Fit::Stretch,
        art: "..dddddddd.. .ddggggggdd. ddggggggggdd dgggwwwwgggd dggwwllwwggd dggwllllwggd
              dggwwllwwggd dgggwwwwgggd dggggggggggd dggggggggggd dggggggggggd dggggggggyyd
              dggggggggyyd dggggggggggd dggGGGGGGggd dggGggggGggd dggGggggGggd dggGggggGggd
              dggGggggGggd dggGggggGggd dggGGGGGGggd dggggggggggd dggggggggggd dddddddddddd",
    },
    StockArt {
        tags: &["deathtouch"],
        name: StockArt::HAZARD,
        rank: 0,
        fit: Fit::Repeat,
        art: "...ss... ...sr... ..ssrr.. ..srrr.. .ssrrrr. .srrrrr. ssrrrrrr srrrrrrr rrrrrrrr
              rrrrrrrr rrrrrrrr rrrrrrrr rrrrrrrr rrrrrrrr rrrrrrrr rrrrrrrr",
    },
    StockArt {
        tags: &["ladder"],
        name: " ladder",
        rank: 0,
        fit: Fit::Repeat,
        art: ".td::::::::::td. .tdtttttttttttd. .tdddddddddddtd. .td::::::::::td. .td::::::::::td.
              .td::::::::::td. .td::::::::::td. .td::::::::::td.",
    },
    StockArt {
        tags: &["one_way"],
        name: " one way",
        rank: 0,
        fit: Fit::Repeat,
        art: "ffffffff tttttttd tttttttd tttttttd dddddddd :::::::: :::::::: :::::::: ::::::::
              :::::::: :::::::: :::::::: :::::::: :::::::: :::::::: ::::::::",
    },
    StockArt {
        tags: &["moveable"],
        name: " crate",
        rank: 1,
        fit: Fit::Stretch,
        art: "dddddddddddd dffffffffffd dfdttttttdtd dftdttttdttd dfttdttdtttd dftttddttttd
              dftttddttttd dfttdttdtttd dftdttttdttd dfdttttttdtd dftttttttttd dddddddddddd",
    },
];

fn ink(letter: u8) -> Color {
    let rgba: u32 = match letter {
        b'w' => 0xfff8eeff,
        b'k' => 0x23233aff,
        b'l' => 0x8fc4ffff,
        b'b' => 0x3d7be8ff,
        b'n' => 0x2a4fb0ff,
        b'q' => 0xd98ae8ff,
        b'p' => 0xa64fc9ff,
        b'u' => 0x6b2d8fff,
        b'y' => 0xffd23fff,
        b'o' => 0xe0902aff,
        b'g' => 0x3fb98aff,
        b'G' => 0x2a8c6aff,
        b's' => 0xff9580ff,
        b'r' => 0xe0453eff,
        b'f' => 0xecc088ff,
        b't' => 0xc98f54ff,
        b'd' => 0x7d5136ff,
        b'm' => 0xaab4c8ff,
        b'M' => 0x626c87ff,
        b':' => 0x7d513630,
        _ => 0,
    };
    Color(rgba.to_be_bytes())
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
    fn rows(&self) -> Vec<&'static [u8]> {
        self.art.split_whitespace().filter(|&row| row != "/").map(str::as_bytes).collect()
    }

    fn image(&self) -> Image {
        let rows = self.rows();
        Image::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
            ink(rows[y as usize][x as usize])
        })
    }

    fn template(&self) -> Template {
        let mut template = Template {
            image: Some(self.name.into()),
            fit: Some(self.fit),
            pixels_per_unit: Some(16.0),
            ..Template::default()
        };
        if self.art.contains('/') {
            let rows = self.rows();
            template.frame_size = Some([rows[0].len() as u16, rows.len() as u16 / 2]);
            template
                .animations
                .insert("active".into(), Animation { frames: vec![1], ..Animation::default() });
        }
        template
    }
}

pub(crate) fn stock_images() -> impl Iterator<Item = (&'static str, Image)> {
    STOCK_ART.iter().map(|art| (art.name, art.image())).chain([(StockArt::GROUND.name, ground())])
}

pub(super) fn stock_templates() -> BTreeMap<String, Template> {
    let flat = |color| Template { color: Some(Hex(color)), ..Template::default() };
    let edges = Edges { joins: vec![StockArt::HAZARD.into()], ..Edges::default() };
    let ground =
        Template { frame_size: Some([16, 16]), edges: Some(edges), ..StockArt::GROUND.template() };
    let others = [
        ("cube", flat(Color::rgb(0, 0, 0x99))),
        ("redcube", flat(Color::rgb(0x99, 0, 0))),
        (StockArt::FLAT, flat(Color::WHITE)),
        (StockArt::GROUND.name, ground),
    ];
    let roles = STOCK_ART.iter().map(|art| (art.name, art.template()));
    roles.chain(others).map(|(name, template)| (name.to_owned(), template)).collect()
}
