use std::fmt;
use std::sync::Arc;

use super::*;
use crate::level::Archetype;
use crate::names::intern;
use crate::spec::{Attachment, Outline};
use crate::{Field, Fields, Spec, same_name};

/// The blocks that level files can name as a `type`. It starts with the stock ones.
///
/// ```
/// use gamma_engine::prelude::*;
///
/// let blocks = Blocks::new().define("lava", "Deadly and red.", |spec| spec.or("color", "#e04010").death_platform());
/// let pool = blocks.get("lava").unwrap().apply(Spec::at(0, 0).size(4, 1));
/// assert!(pool.has_tag("deathtouch"));
/// ```
#[derive(Clone, Debug)]
pub struct Blocks {
    blocks: Vec<BlockInfo>,
    common_fields: Vec<Field>,
    events: Vec<&'static str>,
    is_stock: bool,
}

/// One of the [`Blocks`].
#[derive(Clone)]
pub struct BlockInfo {
    /// Its `type` in level files.
    pub name: &'static str,
    /// What it does.
    pub doc: &'static str,
    /// The fields that it and the blocks under it read, beyond the [common ones](Blocks::common_fields).
    pub fields: Vec<Field>,
    fill: Arc<dyn Fn(Spec) -> Spec + Send + Sync>,
}

impl BlockInfo {
    /// Passes a spec through this block.
    pub fn apply(&self, spec: Spec) -> Spec {
        (self.fill)(spec)
    }
}

impl fmt::Debug for BlockInfo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Blocks {
    /// The stock blocks.
    pub fn new() -> Self {
        let common_fields = Fields::declared_by(|fields| {
            crate::level::read_id(fields);
            Outline::read(fields);
            Archetype::declare(fields);
            Route::read(fields);
            Health::read(fields);
            Offer::read(fields);
            Drops::read(fields);
            Knockback::read(fields);
        });
        let events = Offer::EVENTS.to_vec();
        let none = Self { blocks: Vec::new(), common_fields, events, is_stock: true };
        Self { is_stock: true, ..none.with_shapes().with_props().with_combat().with_abilities() }
    }

    /// Adds the blocks that are methods of [`Spec`], each under its method's name.
    fn with_shapes(self) -> Self {
        macro_rules! methods {
            ($($method:ident: $doc:literal,)*) => {
                self$(.define(stringify!($method), $doc, Spec::$method))*
            };
        }
        methods! {
            rectangle: "A solid box with no behaviour.",
            platform: "Something to stand on. It moves if it has a `path`, a `travel` or a `velocity`.",
            death_platform: "A platform that kills a character that touches it.",
            one_way: "A platform that is solid on one side only: see `solid_side`.",
            slope: "A ramp that fills its box, and `rises` to the right unless that says left. With the tag `one_way` it can be jumped through.",
            ladder: "Can be climbed, and its top can be stood on.",
            conveyor: "A platform whose `belt_speed` is 3.",
            slippery: "A platform whose `friction` is 0.1.",
            door: "Leads to `level` and `spawn`; with neither, it ends the game.",
            region: "Reports what enters and leaves it.",
            collectable: "Vanishes when a character touches it.",
            score_collectable: "A collectable that scores.",
            moveable: "Falls, and keeps its `velocity` until a solid stops it.",
            pushable: "A crate, which characters push at up to its `speed`.",
            enemy: "A harmless moveable that walks if it has a `heading`.",
            platform_enemy: "Turns at the edges of its ground. Deadly; can be stomped.",
            patrol_enemy: "Turns at `limit_left` and `limit_right`. Deadly; can be stomped.",
            jumping_enemy: "Jumps whenever it lands. Deadly; can be stomped.",
        }
    }

    fn with_props(self) -> Self {
        let hazards = self
            .with::<Spring>()
            .with::<Crumbling>()
            .with::<Breakable>()
            .with::<Shooter>()
            .with::<Projectile>();
        let props = hazards.with::<Checkpoint>().with::<Switch>().with::<Key>().with::<Gate>();
        let water = "A liquid `zone`, in which bodies sink slowly and a character can `swim`.";
        props.with::<Zone>().define("water", water, Zone::water)
    }

    fn with_combat(self) -> Self {
        let flying =
            "A `chaser` with no gravity. It flies at a character, and back to where it began.";
        self.with::<Chaser>().define("flying_chaser", flying, Chaser::flying).with::<Melee>()
    }

    fn with_abilities(self) -> Self {
        self.define(
            "character",
            "Runs, jumps, climbs and drops through one-way platforms.",
            Spec::character,
        )
        .with::<WallSlide>()
        .with::<WallJump>()
        .with::<AirJump>()
        .with::<Dash>()
        .with::<Crouch>()
        .with::<LedgeGrab>()
        .with::<Swim>()
        .with::<StepUp>()
        .with::<SnapDown>()
        .define(
            "celeste",
            "A character in Celeste's manner: quick, with a dash and wall jumps.",
            celeste,
        )
        .define(
            "mario",
            "A character in Mario's manner: heavy, with a high jump and a fast fall.",
            mario,
        )
        .define(
            "gamma",
            "A character with GammaJS's numbers: no inertia, and a jump of 16 units.",
            gamma,
        )
    }

    /// Adds a [`Block`] under its name, in place of any block of that name.
    pub fn with<B: Block>(self) -> Self {
        self.define(B::NAME, B::DOC, Spec::with::<B>)
    }

    /// Adds a block that only fills in a spec, in place of any block of that name.
    pub fn define(
        mut self,
        name: &str,
        doc: &'static str,
        fill: impl Fn(Spec) -> Spec + Send + Sync + 'static,
    ) -> Self {
        let attachments = fill(Spec::new()).attachments;
        for event in attachments.iter().flat_map(|it| it.events) {
            if !self.events.contains(event) {
                self.events.push(event);
            }
        }
        self.is_stock = false;
        let fields = Attachment::fields_of(&attachments);
        self.blocks.retain(|block| !same_name(block.name, name));
        self.blocks.push(BlockInfo { name: intern(name), doc, fields, fill: Arc::new(fill) });
        self
    }

    /// The block of this name, in any spelling.
    pub fn get(&self, name: &str) -> Option<&BlockInfo> {
        self.blocks.iter().find(|block| same_name(block.name, name))
    }

    /// Every block, the stock ones first.
    pub fn iter(&self) -> impl Iterator<Item = &BlockInfo> {
        self.blocks.iter()
    }

    /// The fields that any entity may have, whatever its blocks.
    pub fn common_fields(&self) -> &[Field] {
        &self.common_fields
    }

    /// The [events of their own](Block::EVENTS) that the blocks emit.
    pub fn events(&self) -> &[&'static str] {
        &self.events
    }

    /// Whether nothing has been added to the stock blocks.
    pub fn is_stock(&self) -> bool {
        self.is_stock
    }

    /// The tags that drive behaviour, each with what it does. Any other tag only classifies.
    pub fn tags() -> impl Iterator<Item = (&'static str, &'static str)> {
        crate::storage::TAGS.iter().map(|tag| (tag.name, tag.doc))
    }

    /// The tags that stock blocks set on their own entities in play, each with the blocks that do so.
    pub fn tags_of_play() -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        SET_BY_BLOCKS.iter().copied()
    }
}

const SET_BY_BLOCKS: [(&str, &[&str]); 15] = [
    ("active", &["switch", "checkpoint"]),
    ("attacking", &["melee"]),
    ("attacking_down", &["melee"]),
    ("attacking_up", &["melee"]),
    ("chasing", &["chaser"]),
    ("hanging", &["ledge_grab"]),
    ("swimming", &["swim"]),
    ("winding_up", &["melee"]),
    ("climbing", &["climb"]),
    ("crouching", &["crouch"]),
    ("dashing", &["dash"]),
    ("hidden", &["gate", "crumbling"]),
    ("invulnerable", &["health"]),
    ("shaking", &["crumbling"]),
    ("sliding", &["wall_slide", "wall_jump"]),
];

impl Default for Blocks {
    fn default() -> Self {
        Self::new()
    }
}
