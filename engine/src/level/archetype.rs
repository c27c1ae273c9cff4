//! A spec with its common fields read.

use std::any::TypeId;

use super::{Filter, LayerNames};
use crate::spec::{Attachment, Behaviour, FieldError, Reference};
use crate::storage::{Column, Flags, StateCell};
use crate::{Fields, Fixed, Heading, LARGEST_NUMBER, Name, Phase, Side, Spec, Value, Vector};

/// A spec, less its place, read and checked. Entities that differ only in place and id share one.
#[derive(Clone)]
pub(crate) struct Archetype {
    pub(crate) spec: Spec,
    pub(crate) flags: Flags,
    pub(crate) filter: Filter,
    pub(crate) motion: Motion,
    pub(crate) belt_speed: Fixed,
    pub(crate) friction: Fixed,
    pub(crate) damage: u32,
    pub(crate) score: u32,
    /// Whose input steers it, from zero.
    pub(crate) player: usize,
    /// Ticks until a dead character returns.
    pub(crate) respawn_after: Option<u32>,
    pub(crate) exit: Exit,
    /// In the order in which they run.
    pub(crate) behaviours: Vec<Behaviour>,
    /// The table that holds its behaviours' state, once the level is complete.
    pub(crate) table: usize,
    pub(crate) errors: Vec<FieldError>,
    pub(crate) references: Vec<Reference>,
}

/// How a body falls and walks.
#[derive(Clone)]
pub(crate) struct Motion {
    pub(crate) velocity: Vector,
    pub(crate) gravity: Fixed,
    pub(crate) max_fall: Fixed,
    pub(crate) heading: Option<Heading>,
    pub(crate) speed: Fixed,
    pub(crate) jump_height: Fixed,
    pub(crate) jump_chance: Fixed,
    pub(crate) limit_left: Option<Fixed>,
    pub(crate) limit_right: Option<Fixed>,
    pub(crate) follows_slopes: bool,
}

/// Where a door leads.
#[derive(Clone)]
pub(crate) struct Exit {
    /// A name or an index as written; an index once the game is complete.
    pub(crate) level: Option<Value>,
    pub(crate) spawn: Option<Name>,
    pub(crate) offset: Option<Vector>,
}

impl Archetype {
    /// `implied` are the blocks that the spec has by having their fields.
    pub(crate) fn new(spec: Spec, implied: &[Attachment], layers: &mut LayerNames) -> Self {
        let mut fields = Fields::of(&spec);
        let archetype = Self::read(&spec, implied, &mut fields, layers);
        if archetype.flags.is_slope() && archetype.moves() {
            fields.complain("rises", "a slope cannot move: it can be no body, and have no `path`, `travel` or `velocity`");
        }
        let Fields { errors, references, .. } = fields;
        Self { spec, errors, references, ..archetype }
    }

    /// Asks for every field that the engine itself reads.
    pub(crate) fn declare(fields: &mut Fields) {
        Self::read(&Spec::new(), &[], fields, &mut LayerNames::default());
    }

    fn read(
        spec: &Spec,
        implied: &[Attachment],
        fields: &mut Fields,
        layers: &mut LayerNames,
    ) -> Self {
        fields.color("color", "A flat colour: \"#rrggbb\" or \"#rrggbbaa\".");
        fields.text("template", "The name of its look.");
        fields.number("z", 0, "Drawing order: higher is nearer. It has no effect on play.");
        fields.amount(
            "depth",
            1,
            "Its thickness along z, when it is seen in perspective. It has no effect on play.",
        );
        let mut flags = read_flags(spec, fields);
        let is_character = flags.contains(Flags::CHARACTER);
        let filter = layers.read_filter(fields, is_character);
        let motion = Motion::read(spec, fields, flags);
        let belt_speed = fields.number(
            "belt_speed",
            0,
            "Units/s, rightwards, at which it moves what stands on it.",
        );
        let behaviours = read_behaviours(spec, implied, fields);
        flags.set(Flags::BELT, belt_speed != 0);
        flags.set(Flags::HAS_CONTACT_HOOK, behaviours.iter().any(|it| it.feels_contacts));
        let scores = flags.contains(Flags::SCORE_COLLECTABLE);
        let respawns = fields.flag("respawns", true, "Whether a dead character returns by itself.");
        let respawn_delay =
            fields.ticks("respawn_delay", 1, "Seconds until a dead character returns.");
        Self {
            spec: Spec::new(),
            flags,
            filter,
            motion,
            belt_speed,
            friction: fields.amount("friction", 1, "Multiplies the acceleration of a character that stands on it."),
            damage: fields.count("damage", 1, "How much `health` its touch costs."),
            score: fields.count("score", scores.into(), "What a character starts with; for a `score_collectable`, its worth, 1 by default."),
            player: fields.count("player", 1, "Whose input steers it, counting from 1.").saturating_sub(1) as usize,
            respawn_after: respawns.then_some(respawn_delay),
            exit: Exit {
                level: fields.name_or_number("level", "The level that a door leads to; by default, its own."),
                spawn: fields.text("spawn", "The spawn that a door leads to; by default, `main`."),
                offset: fields.vector("offset", "Makes a door an open edge: a character whose centre is in it goes to `level`, moved by so many units."),
            },
            behaviours,
            table: 0,
            errors: Vec::new(),
            references: Vec::new(),
        }
    }

    /// The columns of its table, with no rows.
    pub(crate) fn empty_columns(&self) -> Vec<Box<dyn Column>> {
        self.behaviours.iter().map(|it| (it.new_column)()).collect()
    }

    /// The column for the state of a type of block.
    #[inline]
    pub(crate) fn column_of(&self, script_type: TypeId) -> Option<usize> {
        self.behaviours.iter().position(|it| it.script_type == script_type)
    }

    #[inline]
    pub(crate) fn cell(&self, column: usize, row: u32) -> StateCell {
        StateCell { table: self.table, column, row: row as usize }
    }

    /// Whether it needs a body from the start, rather than a place in the index of fixed boxes.
    pub(crate) fn moves(&self) -> bool {
        self.flags.is_dynamic()
            || self.flags.intersects(Flags::ON_PATH | Flags::HAS_MOVEMENT_RULE)
            || self.motion.velocity != Vector::ZERO
    }

    /// Whether no rule can change it, so that all its cells in a tile map can be one entity.
    pub(crate) fn can_be_terrain(&self) -> bool {
        let changes = Flags::PICKUP | Flags::DOOR | Flags::WEAKHEAD | Flags::REGION;
        !self.moves()
            && self.behaviours.is_empty()
            && self.flags.contains(Flags::ALIVE)
            && !self.flags.intersects(changes)
    }
}

pub(crate) fn read_id(fields: &mut Fields) -> Option<Name> {
    fields.text(
        "id",
        "The name by which tests, switches and programs find it. No two in a level are the same.",
    )
}

fn read_flags(spec: &Spec, fields: &mut Fields) -> Flags {
    let mut flags: Flags = spec.tags.iter().filter_map(|tag| Flags::of_exact_tag(tag)).collect();
    let open = flags.intersects(Flags::PICKUP | Flags::DOOR | Flags::LADDER | Flags::REGION);
    let solid = fields.optional_flag(
        "solid",
        "Whether it blocks others. True but for collectables, doors, ladders and regions.",
    );
    flags.set(Flags::SOLID, solid.unwrap_or(!open));
    flags.set(Flags::ALIVE, fields.flag("alive", true, "Whether it starts alive."));
    flags.set(Flags::HAS_MOVEMENT_RULE, spec.movement_rule.is_some());
    flags.set(Flags::ON_PATH, spec.has_path());
    let sides = ["top", "bottom", "left", "right"].into_iter().zip(Side::ALL);
    let solid_side = fields.choice(
        "solid_side",
        &sides.collect::<Vec<_>>(),
        "Makes it one-way, and solid only on this side. A `one_way` tag alone means `top`.",
    );
    let rises = fields.choice(
        "rises",
        &[("right", Flags::RISES_RIGHT), ("left", Flags::RISES_LEFT), ("flat", Flags::SLOPE)],
        "Makes it a slope: a ramp that is high on this side, or one `flat` box of a slope that is built by hand.",
    );
    flags | solid_side.map(Flags::solid_on).unwrap_or_default() | rises.unwrap_or_default()
}

fn read_behaviours(spec: &Spec, implied: &[Attachment], fields: &mut Fields) -> Vec<Behaviour> {
    let implied = implied.iter().filter(|block| !spec.attachments.contains(block));
    let attachments = spec.attachments.iter().chain(implied);
    let mut behaviours: Vec<_> = attachments.map(|attachment| (attachment.read)(fields)).collect();
    if let Some(rule) = &spec.movement_rule {
        behaviours.retain(|behaviour| behaviour.phase != Phase::Control);
        behaviours.push((rule.read)(fields));
    }
    behaviours.sort_by_key(|behaviour| behaviour.phase);
    // Last, so that it runs only for the harm that every block has let through.
    behaviours.extend(spec.death_rule.iter().map(|rule| (rule.read)(fields)));
    behaviours
}

impl Motion {
    fn read(spec: &Spec, fields: &mut Fields, flags: Flags) -> Self {
        let headings =
            [("left", Heading::Left), ("right", Heading::Right), ("still", Heading::Still)];
        let max_fall = if flags.contains(Flags::CHARACTER) { 30 } else { LARGEST_NUMBER };
        let motion = Self {
            velocity: fields
                .vector(
                    "velocity",
                    "Units/s at the start. A platform keeps it for ever, through anything.",
                )
                .unwrap_or_default(),
            gravity: fields.number("gravity", 50, "Units/s², downwards."),
            max_fall: fields.amount(
                "max_fall",
                max_fall,
                "The fastest fall, in units/s; 30 for a character.",
            ),
            heading: fields.choice(
                "heading",
                &headings,
                "The way it walks, or a `shooter` aims, at first.",
            ),
            speed: fields.amount(
                "speed",
                3,
                "Units/s at which it walks, follows its `path`, or is pushed; 8 for a character.",
            ),
            jump_height: fields.amount("jump_height", 2, "Units; 3.25 for a character."),
            jump_chance: fields.amount(
                "jump_chance",
                1,
                "The chance that `jumping` jumps, on each tick on the ground.",
            ),
            limit_left: fields.optional_number(
                "limit_left",
                "Where the centre of something `patrolling` turns right, in units.",
            ),
            limit_right: fields.optional_number(
                "limit_right",
                "Where the centre of something `patrolling` turns left, in units.",
            ),
            follows_slopes: fields.flag(
                "follows_slopes",
                !spec.has_tag("projectile"),
                "Whether it goes up and down slopes, rather than hitting them. False for a `projectile`.",
            ),
        };
        if motion.limit_left.zip(motion.limit_right).is_some_and(|(left, right)| left > right) {
            fields.complain("limit_right", "`limit_right` must not be less than `limit_left`");
        }
        motion
    }
}
