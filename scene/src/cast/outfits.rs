use std::collections::BTreeMap;

use gamma_engine::render::{Color, Flip};
use gamma_engine::{EntityRef, Fixed, Value, World};
use glam::DVec2;

use crate::bridge::units;
use crate::costume::{Role, Wardrobe};
use crate::picture::Picture;

/// How the entities of one spec are drawn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outfit {
    pub costume: usize,
    pub tint: Color,
    /// Shared by the outfits of one `z` and rank.
    pub depth: usize,
    pub is_acted: bool,
}

/// All that it takes to draw an outfit that is one picture, simply stretched over the box.
#[derive(Clone, Copy)]
pub(super) struct Still {
    pub depth: usize,
    /// As it faces right, and left.
    pub pictures: [Picture; 2],
}

/// The outfit of each spec, worked out when it is first seen.
#[derive(Default)]
pub(crate) struct Outfits {
    /// Both by spec number.
    known: Vec<Option<Outfit>>,
    stills: Vec<Option<Still>>,
    depths: BTreeMap<(Fixed, u8), usize>,
    /// The furthest, in units, that anything's picture sticks out of its box.
    pub overhang: f64,
}

impl Outfits {
    pub(super) fn new(world: &World, wardrobe: &Wardrobe) -> Self {
        let mut outfits = Self::default();
        let of_cells =
            wardrobe.iter().map(|costume| costume.overhang(DVec2::ONE)).fold(0.0, f64::max);
        let placed = world.entities().take_while(|_| of_cells > 0.0);
        let of_entities = placed.map(|entity| {
            let outfit = outfits.of(entity, entity.spec_number(), wardrobe);
            wardrobe[outfit.costume].overhang(units(entity.bounds().size()))
        });
        outfits.overhang = of_entities.fold(of_cells, f64::max);
        outfits
    }

    /// The outfit of `entity`, whose spec has this `number`.
    #[inline(always)]
    pub(crate) fn of(&mut self, entity: EntityRef, number: usize, wardrobe: &Wardrobe) -> &Outfit {
        if let Some(Some(_)) = self.known.get(number) {
            self.get(number)
        } else {
            self.learn(entity, wardrobe)
        }
    }

    /// The outfit of a spec that has been through [`of`](Self::of).
    #[inline]
    pub(crate) fn get(&self, spec_number: usize) -> &Outfit {
        self.known[spec_number].as_ref().expect("the spec has been seen")
    }

    /// By spec number, of those that have been through [`of`](Self::of).
    #[inline]
    pub(super) fn stills(&self) -> &[Option<Still>] {
        &self.stills
    }

    #[cold]
    fn learn(&mut self, entity: EntityRef, wardrobe: &Wardrobe) -> &Outfit {
        let spec = entity.spec();
        let text = |field| spec.get(field).and_then(Value::as_text);
        let role = Role::of(|tag| spec.has_tag(tag));
        let stock = if spec.has_tag("region") { "invisible" } else { role.name };
        let color = text("color").and_then(|color| color.parse().ok());
        let (costume, tint) = wardrobe.choose(text("template"), color, stock);
        let template_z = text("template").and_then(|name| wardrobe[wardrobe.find(name)?].z);
        // Blocks fill in a `z` of 0, which must not hide the template's.
        let z = spec.get("z").and_then(Value::as_number).filter(|&z| z != 0.0).or(template_z);
        let next = self.depths.len();
        let depth = *self.depths.entry((z.unwrap_or(0.0).into(), role.rank)).or_insert(next);

        let number = entity.spec_number();
        self.known.resize(self.known.len().max(number + 1), None);
        self.stills.resize(self.known.len(), None);
        let still = wardrobe[costume].still().filter(|_| costume != Wardrobe::INVISIBLE);
        self.stills[number] = still.map(|still| {
            let mirror = |facing_left| Flip(wardrobe[costume].is_mirrored(facing_left).into());
            let pictures = [false, true].map(|left| still.tinted(tint).flipped(mirror(left)));
            Still { depth, pictures }
        });
        self.known[number].insert(Outfit {
            costume,
            tint,
            depth,
            is_acted: wardrobe[costume].is_acted(),
        })
    }

    /// Each depth's `z` and number, from back to front.
    pub(super) fn depths(&self) -> impl Iterator<Item = (f64, usize)> {
        self.depths.iter().map(|(&(z, _), &depth)| (z.to_f64(), depth))
    }
}
