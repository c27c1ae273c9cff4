//! The most that the character could ever have of its score and of each value, were it to spend none.

use std::collections::{HashMap, HashSet};

use gamma_engine::blocks::{Drops, Gate, Offer};
use gamma_engine::chips::Data;
use gamma_engine::rules::{Action, Claim, Conditions, EntityField, Rule, WorldField};
use gamma_engine::{Entity, EntityRef, Fixed, Name, Value, World, folded};

use crate::info::GameInfo;

const SCORE: &str = "score";

pub(super) struct Purse<'a> {
    start: &'a World,
    /// Whether anything has a price, or a rule asks for an amount. If not, nothing is counted.
    has_prices: bool,
    /// By folded name.
    gains: HashMap<Name, f64>,
    counted: HashSet<Entity>,
    /// The offers that it has touched and could not pay for.
    refused: HashMap<Entity, Offer>,
    /// One that it need not pay for.
    pub(super) gift: Option<Entity>,
}

impl<'a> Purse<'a> {
    pub(super) fn new(game_info: &'a GameInfo) -> Self {
        let specs =
            game_info.levels.iter().flat_map(|it| it.one_per_spec().map(|one| it.view(one)));
        let (gains, counted, refused, gift) = Default::default();
        let mut purse =
            Self { start: game_info.start(), has_prices: false, gains, counted, refused, gift };
        let claims = purse.start.game().rules().iter().flat_map(Rule::claims);
        purse.has_prices = claims.flat_map(needs).next().is_some();
        for entity in specs {
            purse.has_prices |= entity.block::<Offer>().is_some_and(|it| !it.costs.is_empty());
            if entity.block::<Drops>().is_some() {
                purse.gain(SCORE, f64::INFINITY);
            }
        }
        purse
    }

    /// Whether it matters that the character can touch this coin.
    pub(super) fn watches(&self, entity: EntityRef) -> bool {
        self.has_prices && entity.has_tag("score_collectable")
    }

    /// Whether the character may have what an entity costs. If so, allows for what that gives.
    pub(super) fn take(&mut self, entity: EntityRef) -> bool {
        let offer = entity.block::<Offer>();
        let is_paid = entity.state::<Offer>() == Some(&true) || self.gift == Some(entity.handle());
        if let Some(offer) = offer.filter(|it| !is_paid && !self.can_pay(it)) {
            self.refused.insert(entity.handle(), offer.clone());
            return false;
        }
        if self.has_prices && self.counted.insert(entity.handle()) {
            // A gate may be shut and opened again, and what reincarnates may be collected again.
            let is_once = !entity.has_tag("reincarnate") && entity.block::<Gate>().is_none();
            let worth = entity.spec().get(SCORE).and_then(Value::as_number).unwrap_or(1.0);
            let score = entity.has_tag("score_collectable").then_some((SCORE, worth));
            let adds = offer.iter().flat_map(|it| &it.adds).map(|it| (&*it.0, it.1.to_f64()));
            for (name, amount) in adds.chain(score).filter(|it| it.1 > 0.0) {
                self.gain(name, if is_once { amount } else { f64::INFINITY });
            }
        }
        true
    }

    /// Allows for a rule's action being done any number of times.
    pub(super) fn allow_for(&mut self, action: &Action) {
        match action {
            Action::Set(name, _) => self.gain(name, f64::INFINITY),
            Action::Add(name, amount) if *amount > 0 => self.gain(name, f64::INFINITY),
            Action::SetScore(1..) | Action::AddScore(1..) | Action::Spawn(..) => {
                self.gain(SCORE, f64::INFINITY);
            }
            _ => {}
        }
    }

    /// Whether it may hold all the amounts that some conditions ask for.
    pub(super) fn may_meet(&self, conditions: &Conditions) -> bool {
        conditions.required.iter().flat_map(needs).all(|(name, least)| self.may_hold(name, least))
    }

    /// Whether it can now pay for something that it could not. That is then forgotten.
    pub(super) fn has_caught_up(&mut self) -> bool {
        let mut refused = std::mem::take(&mut self.refused);
        let has_caught_up = refused.extract_if(|_, offer| self.can_pay(offer)).count() > 0;
        self.refused = refused;
        has_caught_up
    }

    fn gain(&mut self, name: &str, amount: f64) {
        *self.gains.entry(folded(name)).or_default() += amount;
    }

    fn can_pay(&self, offer: &Offer) -> bool {
        offer.costs.iter().all(|(name, price)| self.may_hold(name, *price))
    }

    fn may_hold(&self, name: &str, amount: Fixed) -> bool {
        let at_start = match self.start.value(name) {
            _ if folded(name) == SCORE => self.start.character().score().into(),
            Some(Data::Number(number)) => number.to_f64(),
            _ => 0.0,
        };
        let gain = self.gains.get(&folded(name)).unwrap_or(&0.0);
        // A chip that does not affect motion may still set any value.
        self.start.game().has_own_chips() || Fixed::from(at_start + gain) >= amount
    }
}

/// The amounts above zero that a claim cannot hold without, by name.
fn needs(claim: &Claim) -> impl Iterator<Item = (&str, Fixed)> {
    let values = claim.of_world.iter().filter_map(|it| match &it.field {
        WorldField::Value(name, _) if folded(name) != SCORE => Some((name.as_str(), &it.wanted)),
        _ => None,
    });
    let is_of_someone = claim.subject.is_some() && claim.count.is_none();
    let scores =
        claim.of_entity.iter().filter(move |it| is_of_someone && it.field == EntityField::Score);
    let all = values.chain(scores.map(|it| (SCORE, &it.wanted)));
    all.map(|(name, wanted)| (name, wanted.limits().0)).filter(|it| it.1 > 0)
}
