//! An endless mine. Dig with X and a direction, and put earth back under your feet with V.
//!
//! Each shaft leads to a level that is generated from its depth. What was dug stays dug, in
//! snapshots and in saves, with no code here for either.

use gamma::levels::Bundle;
use gamma::prelude::*;
use serde::{Deserialize, Serialize};

/// Digs earth, and builds with what it has dug.
struct Digger {
    capacity: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Sack {
    earth: u32,
}

impl Block for Digger {
    const NAME: &str = "digger";
    const EVENTS: &[&str] = &["dug"];
    const LASTS: bool = true;
    type State = Sack;

    fn read(fields: &mut Fields) -> Self {
        Self { capacity: fields.count("sack", 9, "How many cells of earth it can carry.") }
    }

    fn update(&self, sack: &mut Sack, me: &mut EntityMut) {
        let (center, world) = (me.bounds().center(), me.world_ref());
        let ahead = match me.held().vertical() {
            0 => center + Vector::new(me.facing().times(Fixed::ONE), 0),
            up => center + Vector::new(0, up),
        };
        let below = Vector::new(center.x, me.bounds().bottom - 1);
        let is_earth = world.tile_at(ahead).is_some_and(|tile| tile.has_tag("earth"));
        let has_room = world.tile_at(below).is_none() && !me.is_grounded();
        if me.held().has(me.action("dig")) && is_earth {
            me.world().set_tile(ahead, None).expect("any cell can be emptied");
            me.emit("dug", None);
            sack.earth = self.capacity.min(sack.earth + 1);
        } else if me.pressed().has(me.action("build")) && has_room && sack.earth > 0 {
            // Nothing can be built outside the grid.
            sack.earth -= u32::from(me.world().set_tile(below, Some("earth")).is_ok());
        }
        me.world().set_value("earth", sack.earth);
    }
}

/// Leads to a new level, one deeper.
fn shaft(spec: Spec) -> Spec {
    spec.or("color", "#181020").or("solid", false).rectangle().collided(|me, contact| {
        if me.other(contact.other).is_some_and(|it| it.has_tag("character")) {
            let depth = me.world_ref().seed::<u32>().unwrap_or(0) + 1;
            me.world().set_value("depth", depth);
            me.world().generate_level("Mine", depth, "main").expect("every mine is valid");
        }
    })
}

/// The same depth must always give the same level, because saves hold only the depth.
fn mine(depth: u32) -> Level {
    let (columns, rows) = (22, 12);
    let mut tiles = Tiles::new((0, 0), columns, rows).expect("it is small");
    let [earth, rock, gem, beetle] = [
        Spec::new().tagged(["earth"]).platform(),
        Spec::new().color("#585868").platform(),
        Spec::new().size(0.5, 0.5).set("score", depth).score_collectable(),
        Spec::new().size(0.8, 0.6).speed(1 + depth.min(4)).platform_enemy(),
    ]
    .map(|spec| tiles.define(spec));
    let mut state = depth;
    let mut percent = move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) % 100
    };
    for row in 0..rows {
        let cells = (0..columns).map(|column| match (column, row, percent()) {
            (0 | 21, ..) | (_, 0, _) => rock,
            (_, 10.., _) | (_, 1, _) => None,
            (3..6, ..) => earth,
            (.., 0..8) => rock,
            (.., 8..14) => gem,
            (.., 14..16) => beetle,
            (.., 16..30) => None,
            _ => earth,
        });
        tiles.set_row(row, cells);
    }
    let mut level = Level::new("Mine");
    level.spawn("main", (4, 10)).tiles(tiles).add(shaft(Spec::at(3, 1).size(3, 0.25)));
    level
}

/// The surface. The levels that are generated in its place keep its look, its character and its types.
const LEVEL: &str = r##"
name = "Mine"
actions = ["dig", "build"]
keys = { dig = "X", build = "V", dash = "C" }
character = { type = "digger", height = 0.9 }
camera.height = 12
values = { depth = 0, earth = 0 }
hud.top_left = [{ label = "Depth", value = "depth" }, { label = "Earth", value = "earth" }]
effects.dug.particles = { color = "#a07040" }
types.earth = { type = "platform", tags = ["earth"] }
types.rock = { type = "platform", color = "#585868" }

[tiles]
legend = { "#" = "earth", "=" = "rock", "@" = "spawn", "V" = "shaft" }
rows = """
=....................=
=...@................=
=####################=
=####################=
=####################=
=##VVV###############=
======================
"""
"##;

pub(crate) fn game() -> App {
    let blocks = Blocks::new().with::<Digger>().define("shaft", "Leads deeper.", shaft);
    let app = App::built_in(Bundle::default().with("level.toml", LEVEL.as_bytes())).blocks(blocks);
    app.setup(|game| game.with_generator("Mine", mine).expect("the level is called Mine"))
}

fn main() -> ExitCode {
    gamma::main(game())
}
