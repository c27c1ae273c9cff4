//! The list of all that the bound models. It abstains once it comes to a level that uses anything else.
//!
//! The lists allow rather than forbid, so a block, a tag or a field that is added to the engine
//! makes the answer "undecided" until someone has allowed for it in the bound and listed it. Blocks
//! are listed in [`stock::unknown_rule`], and tags and fields here.

use gamma_engine::blocks::{Drops, Key, Route, Shooter};
use gamma_engine::collision::Solidity;
use gamma_engine::{Blocks, EntityRef, Field, Spec, Vector};

use super::rules::is_scenery;
use crate::info::{GameInfo, LevelInfo};
use crate::stock::{self, BLOCKS, number};

/// The tags that drive behaviour and are modelled on the character.
const CHARACTER_TAGS: &str = "character moveable hidden crouching sliding invulnerable";

/// The tags that drive behaviour and are modelled on anything else.
const OTHER_TAGS: &str = "moveable deathtouch weakhead rebound jumping patrolling platformer
    collectable score_collectable door reincarnate one_way ladder pushable region hidden invulnerable";

/// The fields that are modelled on anything, or that cannot take the character any further.
const FIELDS: &str = "acceleration adds aims air_control air_jump_height air_jumps alive bottom
    breaks_by_dash breaks_by_head breaks_by_melee breaks_by_projectile climb_speed color
    corner_correction costs coyote_time crouch_height crouch_speed crumble_time damage dash_cooldown
    dash_end_speed dash_speed dash_time dashes deceleration depth drop_chance drop_through drops
    fall_gravity follows_slopes friction grants gravity hang_speed heading heals health height id
    invulnerability jump_buffer jump_chance jump_cut jump_height knockback knockback_time latches left
    level lifetime limit_left limit_right loop max_fall offset open_time opens player points prompt
    regrow_time respawn_delay respawns right score shoots shot_interval shot_range shot_velocity
    snap_depth spawn speed spring_height spring_push starts_open step_height stomp_height template top
    wait wall_jump_height wall_jump_push wall_jump_reach wall_jump_speed wall_slide_speed width x y z";

/// The fields that are modelled on anything but the character.
const OTHER_FIELDS: &str =
    "belt_speed ignores layers mask path rises solid solid_side travel velocity";

/// The blocks of which nothing is assumed, whatever their fields, but that walls stop what they move.
/// [`stock::defies_gravity`] finds them by their code. A tag of the same name only classifies.
const UNBOUNDED_BLOCKS: &str = "zone water chaser flying_chaser melee ledge_grab swim";

/// The first thing in any level that the bound does not model, in words.
pub(crate) fn unmodelled(game_info: &GameInfo) -> Option<String> {
    let gaps = Gaps::of_stock();
    let GameInfo { unknown_rule, levels, .. } = game_info;
    unknown_rule.clone().or_else(|| levels.iter().find_map(|it| gaps.in_level(it)))
}

/// What the engine has and the lists lack.
pub(super) struct Gaps {
    character_tags: Vec<&'static str>,
    other_tags: Vec<&'static str>,
    /// Each with the block that reads it, or `None` if every entity does.
    fields: Vec<(Option<&'static str>, &'static str)>,
}

impl Gaps {
    pub(super) fn of_stock() -> Self {
        Self::new(&BLOCKS, Blocks::tags().map(|(tag, _)| tag))
    }

    fn new(blocks: &Blocks, tags: impl Iterator<Item = &'static str>) -> Self {
        let tags: Vec<_> = tags.collect();
        let tags_beyond = |list| tags.iter().copied().filter(|tag| !lists(list, tag)).collect();
        let own = blocks.iter().flat_map(|it| it.fields.iter().map(|field| (Some(it.name), field)));
        let all = own.chain(blocks.common_fields().iter().map(|field| (None, field)));
        let is_new = |field: &Field| [FIELDS, OTHER_FIELDS].iter().all(|it| !lists(it, field.name));
        Self {
            character_tags: tags_beyond(CHARACTER_TAGS),
            other_tags: tags_beyond(OTHER_TAGS),
            fields: all.filter(|it| is_new(it.1)).map(|(block, it)| (block, it.name)).collect(),
        }
    }

    pub(super) fn in_level(&self, info: &LevelInfo) -> Option<String> {
        let character = info.world.character();
        let others = || info.one_per_spec().map(|object| info.view(object));
        let mut shooters = others().chain([character]).filter(|it| it.block::<Shooter>().is_some());
        let drifts = |it: EntityRef| Route::is_in(it.spec()) && it.spec().get("velocity").is_some();
        let drops_more = |it: EntityRef| {
            let mut drops = it.block::<Drops>().into_iter().flat_map(|it| &it.prefabs);
            drops.any(|prefab| !is_scenery(&info.world, prefab))
        };
        if info.world.characters().len() > 1 || others().any(|it| it.has_tag("character")) {
            Some("more than one character".into())
        } else if others().any(drops_more) {
            Some("`drops` that move, are solid or have blocks".into())
        } else if others().any(drifts) {
            Some("a `path` and a `velocity` on one entity".into())
        } else {
            self.in_character(character.spec())
                .or_else(|| others().find_map(|it| self.in_spec(it.spec(), &self.other_tags)))
                .or_else(|| shooters.find_map(|shooter| self.in_shots(shooter)))
        }
    }

    fn in_character(&self, spec: &Spec) -> Option<String> {
        if let Some(field) = OTHER_FIELDS.split_whitespace().find(|it| spec.get(it).is_some()) {
            Some(format!("`{field}` on the character"))
        } else if number(spec, "character", "jump_cut") > 1.0 {
            Some("a `jump_cut` of more than 1".into())
        } else {
            self.in_spec(spec, &self.character_tags)
        }
    }

    fn in_shots(&self, shooter: EntityRef) -> Option<String> {
        let mut world = shooter.world_ref().clone();
        let shot = world.spawn(&stock::prefab_of(shooter), Vector::ZERO).ok();
        let is_plain = |shot: &EntityRef| {
            shot.solidity() == Solidity::Open
                && !["ladder", "weakhead", "door"].iter().any(|tag| shot.has_tag(tag))
                && !shot.tags().any(|tag| tag.starts_with(Key::tag("").as_str()))
                && shot.spec().behaviours().eq([Some("projectile")])
                && stock::unknown_rule(*shot, false).is_none()
        };
        match shot.and_then(|shot| world.get(shot)).filter(is_plain) {
            Some(shot) => self.in_spec(shot.spec(), &self.other_tags),
            None => Some("shots that are more than projectiles".into()),
        }
    }

    /// A field counts even where it is not set, because its default may do something too.
    fn in_spec(&self, spec: &Spec, tags: &[&str]) -> Option<String> {
        let has = |block| spec.has_tag(block) && !lists(UNBOUNDED_BLOCKS, block);
        let field = self.fields.iter().find(|(block, _)| block.is_none_or(has));
        let tag = tags.iter().find(|tag| spec.has_tag(tag));
        let whose = if spec.has_tag("character") { " on the character" } else { "" };
        let tag = tag.map(|tag| format!("the tag `{tag}`{whose}"));
        field.map(|(_, field)| format!("the field `{field}`")).or(tag)
    }
}

fn lists(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

#[cfg(test)]
mod tests {
    use gamma_engine::prelude::*;

    use super::*;

    fn stock_tags() -> impl Iterator<Item = &'static str> {
        Blocks::tags().map(|(tag, _)| tag)
    }

    /// A later engine's spring, which has gained a field.
    struct Spring;

    impl Block for Spring {
        const NAME: &str = "spring";
        type State = ();

        fn read(fields: &mut Fields) -> Self {
            fields.amount("spring_warp", 1, "");
            Self
        }
    }

    #[test]
    fn a_new_field_is_a_gap_wherever_its_block_is_used() {
        let gaps = Gaps::new(&Blocks::new().with::<Spring>(), stock_tags());
        let spring = Spec::new().with::<gamma_engine::blocks::Spring>();
        assert_eq!(gaps.in_spec(&spring, &gaps.other_tags).unwrap(), "the field `spring_warp`");
        assert_eq!(gaps.in_spec(&Spec::new().platform(), &gaps.other_tags), None);
    }

    #[test]
    fn a_new_tag_is_a_gap_wherever_it_is_used() {
        let spec = Spec::new().tagged(["magnetic"]);
        let today = Gaps::new(&BLOCKS, stock_tags());
        assert_eq!(today.in_spec(&spec, &today.other_tags), None, "it only classifies");
        let later = Gaps::new(&BLOCKS, stock_tags().chain(["magnetic"]));
        assert_eq!(later.in_spec(&spec, &later.other_tags).unwrap(), "the tag `magnetic`");
        assert!(later.in_character(&spec.character()).is_some());
    }

    /// This fails when the engine gains a field or a tag, as a reminder that proofs have been lost.
    #[test]
    fn every_stock_field_and_tag_is_modelled() {
        let gaps = Gaps::new(&BLOCKS, stock_tags());
        let mut blocks: Vec<_> =
            gaps.fields.iter().map(|it| it.0.unwrap_or("any entity")).collect();
        blocks.dedup();
        assert_eq!(blocks.join(" "), UNBOUNDED_BLOCKS);
        assert_eq!(gaps.other_tags, ["character", "climbing", "dashing", "crouching", "sliding"]);
    }
}
