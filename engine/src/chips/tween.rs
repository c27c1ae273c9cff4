use serde::{Deserialize, Serialize};

use super::{Chip, Context, Ease, Signal};
use crate::{Fixed, Name, State, TICKS_PER_SECOND, Vector};

type Getter<T> = dyn Fn(&mut Context) -> T + Send + Sync;
type Setter<T> = dyn Fn(&mut Context, T) + Send + Sync;

/// Takes a value to a target, over a second unless told otherwise. It ends exactly on the target,
/// and jumps there if it is [skipped](super::Sequence::skippable).
///
/// ```
/// use gamma_engine::chips::*;
///
/// let lift = Tween::position("gate", (10, 4)).seconds(2).ease(Ease::InOut(Curve::Sine));
/// let count = Tween::number(0, 100, |cx, bonus| cx.world.set_value("bonus", bonus));
/// ```
pub struct Tween<T> {
    from: Box<Getter<T>>,
    to: T,
    apply: Box<Setter<T>>,
    ticks: u32,
    ease: Ease,
}

/// Where a tween began, and how many ticks ago.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Progress<T> {
    from: T,
    ticks: u32,
}

impl<T: Blend + State> Tween<T> {
    /// Calls `from` on being activated, and then `apply` with each tick's value.
    pub fn new(
        from: impl Fn(&mut Context) -> T + Send + Sync + 'static,
        to: T,
        apply: impl Fn(&mut Context, T) + Send + Sync + 'static,
    ) -> Self {
        let (from, apply) = (Box::new(from), Box::new(apply));
        Self { from, to, apply, ticks: TICKS_PER_SECOND, ease: Ease::Linear }
    }

    /// Sets how long it takes.
    pub fn seconds(self, seconds: impl Into<Fixed>) -> Self {
        Self { ticks: seconds.into().ticks(), ..self }
    }

    /// Sets its pace.
    pub fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    fn advance(&self, progress: &Progress<T>, cx: &mut Context) {
        if progress.ticks >= self.ticks {
            (self.apply)(cx, self.to.clone());
            return cx.terminate(());
        }
        let share = self.ease.at(f64::from(progress.ticks) / f64::from(self.ticks));
        (self.apply)(cx, progress.from.blend(&self.to, share));
    }
}

impl Tween<Fixed> {
    /// Goes from one number to another.
    pub fn number(
        from: impl Into<Fixed>,
        to: impl Into<Fixed>,
        apply: impl Fn(&mut Context, Fixed) + Send + Sync + 'static,
    ) -> Self {
        let from = from.into();
        Self::new(move |_| from, to.into(), apply)
    }
}

impl Tween<Vector> {
    /// Takes the bottom-left corner of the entity with this id from where it is to `to`. The entity
    /// is [placed](crate::EntityMut::set_position) each tick, so it neither carries nor pushes.
    pub fn position(id: &str, to: impl Into<Vector>) -> Self {
        let (id, same_id) = (Name::from(id), Name::from(id));
        let from = move |cx: &mut Context| {
            let found = cx.world.find(&id).map(|entity| entity.bounds().position());
            found.unwrap_or_else(|| {
                cx.fail(format_args!("this level has no entity with the id `{id}`"));
                Vector::ZERO
            })
        };
        Self::new(from, to.into(), move |cx, position| {
            if let Some(mut entity) = cx.world.find_mut(&same_id) {
                entity.set_position(position);
            }
        })
    }
}

impl<T: Blend + State> Chip for Tween<T> {
    type State = Progress<T>;

    fn activate(&self, progress: &mut Progress<T>, cx: &mut Context, _: &Signal) {
        if !cx.is_restored() {
            progress.from = (self.from)(cx);
        }
        self.advance(progress, cx);
    }

    fn tick(&self, progress: &mut Progress<T>, cx: &mut Context) {
        progress.ticks = progress.ticks.saturating_add(1);
        self.advance(progress, cx);
    }

    fn terminate(&self, _: &mut Progress<T>, cx: &mut Context, signal: &Signal) {
        if *signal == Signal::SKIPPED {
            (self.apply)(cx, self.to.clone());
        }
    }
}

/// What a [`Tween`] can change. A colour is an array of numbers.
pub trait Blend {
    /// The value that is this share of the way to `other`. The share may be outside 0 to 1.
    fn blend(&self, other: &Self, share: f64) -> Self;
}

impl Blend for Fixed {
    fn blend(&self, other: &Self, share: f64) -> Self {
        *self + (*other - *self).to_f64() * share
    }
}

impl Blend for Vector {
    fn blend(&self, other: &Self, share: f64) -> Self {
        Self { x: self.x.blend(&other.x, share), y: self.y.blend(&other.y, share) }
    }
}

impl<T: Blend, const N: usize> Blend for [T; N] {
    fn blend(&self, other: &Self, share: f64) -> Self {
        std::array::from_fn(|at| self[at].blend(&other[at], share))
    }
}

/// Degrees, which a [`Tween`] changes the short way round.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Angle(pub Fixed);

impl Blend for Angle {
    fn blend(&self, other: &Self, share: f64) -> Self {
        let beyond_half = (other.0 - self.0 + 180).steps().rem_euclid(Fixed::from(360).steps());
        Self(self.0.blend(&(self.0 + Fixed::from_steps(beyond_half) - 180), share))
    }
}
