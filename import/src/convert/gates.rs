//! Which gates each switch or key opens, where links say so.

use gamma_engine::{Spec, Tagged};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Draft;
use crate::map::{Object, link_name};
use crate::metadata::Value;

/// A level's entities that have a part in this, each by its index in [`Draft::entities`].
#[derive(Default)]
pub(super) struct Gates<'m> {
    by_key: FxHashMap<&'m str, usize>,
    /// Each switch or key, with its own key and those that it links to.
    openers: Vec<(usize, &'m str, Vec<&'m str>)>,
}

impl<'m> Gates<'m> {
    /// Any link of a switch may be to its gate, and only the `opens` of a key.
    pub(super) fn note(&mut self, index: usize, object: &'m Object, complete: &Spec) {
        let links = match object.metadata.property("opens").map(Value::leaves) {
            Some(named) if !named.is_empty() => named.into_iter().filter_map(Value::link).collect(),
            _ => object.metadata.links().filter(|_| complete.has_tag("switch")).collect_vec(),
        };
        self.by_key.extend(complete.has_tag("gate").then_some((&*object.key, index)));
        self.openers.extend((!links.is_empty()).then_some((index, &*object.key, links)));
    }
}

/// Sets the `opens` of each switch or key that links to gates. It can name only one id or tag, and an
/// id is known only in its level, so several gates, or those of another level, are given a tag.
pub(super) fn connect(drafts: &mut [Draft]) {
    let levels = drafts.iter().enumerate();
    let anywhere =
        levels.flat_map(|(level, it)| it.gates.by_key.keys().map(move |&key| (key, level)));
    let anywhere = FxHashMap::from_iter(anywhere);
    for from in 0..drafts.len() {
        for (at, key, links) in std::mem::take(&mut drafts[from].gates.openers) {
            let find = |key| {
                // Tiled's ids are a map's own, while LDtk's are unique.
                let level = drafts[from].object(key).map_or(anywhere.get(key), |_| Some(&from))?;
                Some((*level, *drafts[*level].gates.by_key.get(key)?, key))
            };
            let gates = links.into_iter().filter_map(find).collect_vec();
            let name = match gates[..] {
                [] => continue,
                [(level, _, gate)]
                    if level == from
                        && let Some(id) = drafts[from].id(gate) =>
                {
                    id.into()
                }
                _ => {
                    let tag = format!("opened_by_{}", link_name(key));
                    for (level, gate, _) in gates {
                        let spec = &mut drafts[level].entities[gate].0.spec;
                        *spec = std::mem::take(spec).tagged([&*tag]);
                    }
                    tag
                }
            };
            let spec = &mut drafts[from].entities[at].0.spec;
            *spec = std::mem::take(spec).set("opens", name);
        }
    }
}
