use crate::{Fields, Name, same_name};

/// The last bit is no layer: every mask has it, so that queries find even what meets nothing.
const QUERIES: u64 = 1 << 63;
const STOCK_LAYERS: [&str; 2] = ["default", "character"];
/// Besides the stock ones.
const MAX_LAYERS: usize = 31;

/// Which layers an entity is on, and which it meets: a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Filter {
    pub(crate) layers: u64,
    pub(crate) mask: u64,
}

impl Filter {
    /// For a query, which no entity's mask can refuse.
    #[inline]
    pub(crate) fn query(mask: u64) -> Self {
        Self { layers: u64::MAX, mask }
    }

    /// Both must agree, or one could walk into the other and leave it inside a solid.
    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.mask & other.layers != 0 && other.mask & self.layers != 0
    }
}

/// The names of a level's layers, by bit.
#[derive(Clone, Debug, Default)]
pub(crate) struct LayerNames(Vec<Name>);

impl LayerNames {
    pub(crate) fn read_filter(&mut self, fields: &mut Fields, is_character: bool) -> Filter {
        let mut read = |field, doc| {
            let bits = self.claim(&fields.names(field, doc)?);
            if bits.is_none() {
                let message = format!("a level is limited to {MAX_LAYERS} layers of its own");
                fields.complain(field, message);
            }
            bits
        };
        let layers = read(
            "layers",
            "The collision layers it is on: `default`, or `character` for a character.",
        );
        let mask = read(
            "mask",
            "The only layers it meets; by default, all. Two things meet only if both agree.",
        );
        let ignores =
            read("ignores", "Layers it passes through. Characters ignore `character` by default.");
        let own = self.claim(&[STOCK_LAYERS[usize::from(is_character)].into()]).unwrap_or_default();
        let ignores = ignores.unwrap_or(if is_character && mask.is_none() { own } else { 0 });
        let mask = mask.unwrap_or(u64::MAX) & !ignores | QUERIES;
        Filter { layers: layers.unwrap_or(own), mask }
    }

    /// The bit of a layer that the level uses.
    pub(crate) fn bit(&self, name: &str) -> Option<u64> {
        self.0.iter().position(|known| same_name(known, name)).map(|at| 1 << at)
    }

    /// The bits of `names`, giving new ones the next that are free.
    fn claim(&mut self, names: &[Name]) -> Option<u64> {
        if self.0.is_empty() {
            self.0 = STOCK_LAYERS.map(Name::from).into();
        }
        names.iter().try_fold(0, |bits, name| {
            if self.bit(name).is_none() && self.0.len() < STOCK_LAYERS.len() + MAX_LAYERS {
                self.0.push(name.clone());
            }
            Some(bits | self.bit(name)?)
        })
    }
}
