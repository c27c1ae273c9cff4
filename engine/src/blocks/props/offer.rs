//! What a pickup, a gate or a door asks of a character, and gives it.

use super::Gate;
use crate::chips::Data;
use crate::prelude::*;
use crate::same_name;

/// Takes a price from the character that collects, opens or goes through its entity, gives it
/// something, and can wait for `up`. Any entity that has one of its [fields](Self::FIELDS) has this block.
#[derive(Clone, Debug)]
pub struct Offer {
    /// Amounts of `score` and of the game's values.
    pub costs: Vec<(Name, Fixed)>,
    /// Likewise.
    pub adds: Vec<(Name, Fixed)>,
    /// The names of blocks and types.
    pub grants: Vec<Name>,
    /// How much health it gives back.
    pub heals: u32,
    /// The words beside the key, if it waits for `up`.
    pub prompt: Option<Name>,
}

const PAID: EventKind = EventKind::Custom("paid");
const REFUSED: EventKind = EventKind::Custom("refused");

/// The character's score, or else the game's value of this name. What is no number counts as zero.
fn balance(character: EntityRef, name: &str) -> Fixed {
    match character.world_ref().value(name) {
        _ if same_name(name, "score") => f64::from(character.score()).into(),
        Some(&Data::Number(number)) => number,
        _ => Fixed::ZERO,
    }
}

fn add(character: &mut EntityMut, name: &str, amount: Fixed) {
    if same_name(name, "score") {
        character.set_score(character.score().saturating_add_signed(amount.to_f64() as i32));
    } else if let Some(own) = character.other(character.handle()) {
        let sum = balance(own, name) + amount;
        character.world().set_value(name, sum);
    }
}

impl Offer {
    /// The fields that bring this block with them.
    pub const FIELDS: &[&str] = &["costs", "adds", "grants", "heals", "prompt"];

    /// Whether a character has all that it costs.
    pub fn is_affordable(&self, character: EntityRef) -> bool {
        self.costs.iter().all(|(name, price)| balance(character, name) >= *price)
    }

    /// Whether a character in touch asks for it now: always, unless it waits for `up`.
    fn is_asked_for(&self, me: &mut EntityMut, character: Entity) -> bool {
        let Some(words) = &self.prompt else { return true };
        let own = me.handle();
        let Some(character) = me.other(character).filter(|it| !has_rival(me, *it)) else {
            return false;
        };
        let is_pressed = character.pressed().has(Input::UP);
        me.world().show_prompt(own, words.clone());
        is_pressed
    }

    /// Takes the price and gives the goods, if the character can pay. Returns whether it did.
    fn sell(&self, me: &mut EntityMut, buyer: Entity) -> bool {
        if !me.other(buyer).is_some_and(|it| self.is_affordable(it)) {
            if self.prompt.is_some() {
                me.emit(REFUSED, Some(buyer));
            }
            return false;
        }
        if let Some(mut buyer) = me.other_mut(buyer) {
            self.costs.iter().for_each(|(name, price)| add(&mut buyer, name, -*price));
            self.adds.iter().for_each(|(name, amount)| add(&mut buyer, name, *amount));
            // The loader or `Game::check_types` has reported any unknown name.
            self.grants.iter().for_each(|name| _ = buyer.apply(name));
            buyer.heal(self.heals);
        }
        if !self.costs.is_empty() {
            me.emit(PAID, Some(buyer));
        }
        true
    }
}

/// Whether something else that the character touches is nearer, or has its prompt already. One press
/// then takes one thing.
fn has_rival(me: &EntityMut, character: EntityRef) -> bool {
    let (world, bounds) = (me.world_ref(), character.bounds());
    let distance = |other: Aabb| (other.center() - bounds.center()).length();
    let mut prompted = world.prompts().iter().filter_map(|(entity, _)| world.get(*entity));
    let mut has_rival =
        prompted.any(|it| it.handle() != me.handle() && it.bounds().overlaps(&bounds));
    world.each_overlapping(bounds, Layers::ALL, |other, area| {
        has_rival |= other.block::<Offer>().is_some_and(|it| it.prompt.is_some())
            && distance(area) < distance(me.bounds());
    });
    has_rival
}

impl Block for Offer {
    const NAME: &str = "offer";
    const EVENTS: &[&str] = &["paid", "refused"];
    /// Before a gate's own update, so that it opens in the tick in which it is paid.
    const PHASE: Phase = Phase::Early;
    /// Whether it is a door that has been gone through. It then neither takes nor gives again.
    type State = bool;

    fn read(fields: &mut Fields) -> Self {
        let offer = Self {
            costs: fields.amounts(
                "costs",
                "What a character pays to collect it, to open it by touch, or first to go through it: amounts of `score` and of the game's values.",
            ),
            adds: fields.amounts(
                "adds",
                "What collecting, opening or first going through it adds to `score` and to the game's values.",
            ),
            grants: fields.types("grants", "The blocks or types that it then gives the character."),
            heals: fields.count("heals", 0, "How much `health` it then gives back."),
            prompt: fields.text(
                "prompt",
                "Makes a collectable, a gate or a door wait for `up`. These words, which may be \"\", show beside the key.",
            ),
        };
        if offer.costs.iter().any(|(_, price)| *price < 0) {
            fields.complain("costs", "a price must be zero or more; `adds` gives something");
        }
        for (field, amounts) in [("costs", &offer.costs), ("adds", &offer.adds)] {
            let is_partial = |it: Fixed| it.steps() % Fixed::STEPS_PER_UNIT != 0;
            if amounts.iter().any(|(name, it)| same_name(name, "score") && is_partial(*it)) {
                fields.complain(field, "`score` must be a whole number");
            }
        }
        offer
    }

    fn offered(&self, is_paid: &mut bool, me: &mut EntityMut, character: Entity, takes: &mut bool) {
        *takes = (*takes || self.prompt.is_some())
            && self.is_asked_for(me, character)
            && (*is_paid || self.sell(me, character));
        *is_paid |= *takes && me.has_tag("door");
    }

    /// A character that stands beside a gate makes no contact with it, so the gate looks for one.
    fn update(&self, _: &mut bool, me: &mut EntityMut) {
        let (reach, is_shut) = (me.bounds().grown(Fixed::STEP), Gate::is_shut(me));
        let (players, mut is_touched) = (me.world_ref().game().players(), false);
        for number in 0..players {
            let character = me.world_ref().characters().nth(number);
            let touches = |it: &EntityRef| is_shut && it.is_alive() && it.bounds().overlaps(&reach);
            let Some(character) = character.filter(touches).map(|it| it.handle()) else { continue };
            if self.is_asked_for(me, character) && self.sell(me, character) {
                return Gate::set_open(me, true);
            }
            is_touched = true;
        }
        if !is_touched {
            me.rest();
        }
    }

    fn collided(&self, is_paid: &mut bool, me: &mut EntityMut, contact: &Contact) {
        let is_on_offer = contact.began && self.prompt.is_none() && !*is_paid && me.is_alive();
        let is_short = |it: EntityRef| it.has_tag("character") && !self.is_affordable(it);
        if is_on_offer && me.other(contact.other).is_some_and(is_short) {
            me.emit(REFUSED, Some(contact.other));
        }
    }

    fn save(&self, &is_paid: &bool) -> Option<Value> {
        is_paid.then_some(true.into())
    }

    fn restore(&self, is_paid: &mut bool, _: &mut EntityMut, _: &Value) {
        *is_paid = true;
    }
}
