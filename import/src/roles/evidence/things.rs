//! What single tiles and objects are, by their properties, pictures, places and number.

use std::path::Path;

use gamma_look::art::Paint;
use glam::DVec2;
use indexmap::IndexMap;
use itertools::Itertools;

use super::{SAMPLE, has_any, is_ground, most};
use crate::map::{Layer, LayerKind, Map, Object};
use crate::metadata::Value;
use crate::roles::assign::{Item, LayerRoles};
use crate::roles::classify::Classifier;
use crate::roles::words::{Words, has_word, properties_called};
use crate::roles::{Basis, Guess, Role};
use crate::shape::Rect;

/// No character, enemy or goal is larger than this, in units.
const LARGEST: f64 = 4.0;
/// What a map has more of than this is scenery.
const MOST: usize = 1000;

/// The tiles or objects of one layer that are known by one name.
pub(super) struct Group {
    layer: usize,
    items: Vec<usize>,
    pub words: Words,
    count: usize,
    /// Where the first few are.
    pub places: Vec<Rect>,
}

impl Group {
    /// The first few groups of the items that pass a test, of those that are small and in the map.
    /// A layer such as `Trees` has none.
    pub(super) fn all(layers: &[LayerRoles], map: &Map, test: impl Fn(&Item) -> bool) -> Vec<Self> {
        let fits =
            |it: Rect| it.touches(map.bounds) && it.size().max_element() <= LARGEST * map.unit;
        let mut named = IndexMap::<_, Vec<usize>>::new();
        for (at, LayerRoles { layer, items, .. }) in layers.iter().enumerate() {
            let is_scenery = has_word(&layer.metadata, "inert");
            for (index, item) in items.iter().enumerate().filter(|it| !is_scenery && test(it.1)) {
                if layer.kind != LayerKind::AutoTiles && item.places(layer).all(fits) {
                    named.entry((at, item.known_by(layer, map).label())).or_default().push(index);
                }
            }
        }
        let group = |((layer, name), items): ((usize, &str), Vec<usize>)| {
            let members = || items.iter().map(|&index| &layers[layer].items[index]);
            let places =
                members().flat_map(|it| it.places(layers[layer].layer)).take(SAMPLE).collect();
            let (words, count) = (Words::of(name), members().map(|it| it.count).sum());
            (!words.is_blank && count <= MOST).then_some(Self {
                layer,
                items,
                words,
                count,
                places,
            })
        };
        named.into_iter().take(4 * SAMPLE).filter_map(group).collect()
    }

    /// The box of its one thing, which may be made of a few tiles.
    pub(super) fn single(&self, map: &Map) -> Option<Rect> {
        let all = self.places.iter().copied().reduce(Rect::union)?;
        (self.count < SAMPLE && all.size().max_element() <= LARGEST * map.unit).then_some(all)
    }

    pub(super) fn take_for(&self, role: Role, why: &str, layers: &mut [LayerRoles]) {
        let guess = Guess { role, basis: Basis::Layout, why: why.into() };
        self.items.iter().for_each(|&at| layers[self.layer].items[at].guess = guess.clone());
    }
}

/// Slighter evidence than a name counts in a layer that has no role, and among tiles of ground.
pub(super) fn add_hints(roles: &mut LayerRoles, map: &Map, classifier: &Classifier) {
    let LayerRoles { layer, guess, items } = roles;
    let is_ground = |it: &Guess| it.role == Role::Solid && !it.is_forced();
    let is_open = guess.as_ref().is_none_or(|it| is_ground(it) && layer.objects.is_empty());
    for item in items.iter_mut().filter(|it| is_open && it.own.is_none()) {
        item.own = by_properties(item, layer).or_else(|| by_picture(item, layer, map, classifier));
    }
}

/// What the properties of an object with no role suggest.
fn by_properties(item: &Item, layer: &Layer) -> Option<Guess> {
    let Object { metadata, outline, .. } = layer.objects.get(item.index)?;
    let has = |row| properties_called(metadata, row).any(|value| !value.leaves().is_empty());
    let is_name = |it: &Value| it.number().is_none() && !it.name().is_empty();
    let is_trigger = || [metadata, &layer.metadata].iter().any(|it| has_word(it, "trigger"));
    if properties_called(metadata, "level").any(is_name)
        || has("destination") && (has("goal") || is_trigger())
    {
        return Some(Guess::because(Role::Exit, "it names a level"));
    }
    let size = outline.bounds().size();
    let is_wide = size.x >= 2.0 * size.y.max(1.0) && !has("health");
    let role = if is_wide { Role::MovingPlatform } else { Role::Enemy };
    let is_scenery = || [metadata, &layer.metadata].iter().any(|it| has_word(it, "inert"));
    ((has("route") || has("health")) && !is_scenery())
        .then(|| Guess::because(role, "it has a route or health"))
}

/// What the name of a picture's file suggests. A sheet's says nothing of each tile, unless it is
/// one row, which is an animation.
fn by_picture(item: &Item, layer: &Layer, map: &Map, classifier: &Classifier) -> Option<Guess> {
    let tile = match layer.objects.get(item.index) {
        Some(object) => object.sprite.filter(|_| object.metadata.class.is_empty())?.cell.tile()?,
        None => Some(item.index).filter(|_| layer.kind == LayerKind::Tiles)?,
    };
    let Paint::Image { image, source } = map.palette.tiles[tile].art.paint else { return None };
    let path = &map.palette.images[image].path;
    let is_row = classifier.assets.image_file(path)?.size.y == u32::from(source?.height);
    let name = Path::new(is_row.then_some(path)?).file_stem()?.to_str()?;
    let role = classifier.words(name).role()?;
    let has_effect = !matches!(role, Role::Decoration | Role::Solid | Role::Crate);
    has_effect.then(|| Guess::because(role, format!("its picture is `{name}`")))
}

/// Where nothing is plainly the start, a single thing with a name such as `player_cat` is.
pub(super) fn find_start(layers: &mut [LayerRoles], map: &Map) {
    let has_start = has_any(layers, Role::Start);
    let may_be = |it: &Item| !has_start && (it.is_unknown() || it.is_guessed(Role::Enemy));
    let is_start = |it: &&Group| it.count == 1 && (it.words.has("player") || it.words.has("start"));
    if let Some(group) = Group::all(layers, map, may_be).iter().find(is_start) {
        group.take_for(Role::Start, "nothing else is called a player or a start", layers);
    }
}

/// Tiles of gems that lie in a wall are art. A layer of bare boxes that lie in walls, or in rows of
/// bricks, marks the blocks that hold coins.
pub(super) fn find_buried_coins(layers: &mut [LayerRoles], map: &Map) {
    for at in 0..layers.len().min(4 * SAMPLE) {
        let LayerRoles { layer, items, .. } = &layers[at];
        let is_wall = |item: usize, by: DVec2| {
            let mut places = items[item].places(layer).map(|it| it.center() + by * map.unit);
            places.all(|at| layers.iter().any(|it| it.covers(at, at, is_ground)))
        };
        let is_in_wall = |item: &usize| is_wall(*item, DVec2::ZERO);
        let is_in_row = |it: &usize| {
            is_wall(*it, -DVec2::X) && is_wall(*it, DVec2::X) && !is_wall(*it, DVec2::ONE)
        };
        let is_box = |&it: &usize| {
            items[it].own.is_none()
                && layer.objects[it].sprite.is_none()
                && layer.objects[it].outline.bounds().size() != DVec2::ZERO
        };
        let coins = items.iter().positions(|it| it.is_guessed(Role::Coin));
        let boxes = coins.clone().filter(is_box);
        let few = || boxes.clone().take(SAMPLE);
        let (buried, role) = match layer.kind {
            LayerKind::Tiles => {
                (coins.take(SAMPLE).filter(is_in_wall).collect_vec(), Role::Decoration)
            }
            LayerKind::Objects
                if few().all(|it| is_in_wall(&it))
                    || 5 * few().filter(is_in_row).count() >= few().count() =>
            {
                (boxes.collect(), Role::Solid)
            }
            _ => continue,
        };
        let guess = Guess::because(role, "it lies in a wall");
        buried.into_iter().for_each(|item| layers[at].items[item].guess = guess.clone());
    }
}

/// Things of an unknown name may be what a map otherwise lacks. Coins are small and float. Enemies
/// stand, and have no picture in the map, since the game draws them.
pub(super) fn find_coins_and_enemies(layers: &mut [LayerRoles], map: &Map) {
    let [has_coins, has_enemies] = [Role::Coin, Role::Enemy].map(|role| has_any(layers, role));
    let may_act = |it: &Group| !it.words.has("inert") && !it.words.has("material");
    for group in Group::all(layers, map, Item::is_unknown).into_iter().filter(may_act).take(SAMPLE)
    {
        let Group { layer, items, words, count, places } = &group;
        let layer = layers[*layer].layer;
        let stands = most(places, |at| {
            let below = at.feet() + DVec2::Y * map.unit / 2.0;
            layers.iter().any(|it| it.covers(at.center(), below, is_ground))
        });
        let (may_be_coin, is_enemy) = match layer.objects.get(items[0]) {
            Some(Object { metadata, sprite, .. }) => {
                let moves = properties_called(metadata, "motion").next().is_some();
                let is_marker = !has_enemies && *count >= 2 && sprite.is_none();
                let is_small = places[0].size().max_element() <= 2.0 * map.unit;
                let is_linked = |&it: &usize| layer.objects[it].metadata.links().next().is_some();
                (
                    is_small && !items.iter().any(is_linked),
                    words.has("creature") || stands && (moves || is_marker),
                )
            }
            // A layer of many different tiles is a picture.
            None => (layer.kind == LayerKind::Tiles && items.len() == 1, false),
        };
        if is_enemy {
            group.take_for(Role::Enemy, "a creature, or a marker on the ground", layers);
        } else if !has_coins && *count >= 3 && may_be_coin && !stands {
            group.take_for(Role::Coin, "several small things in the air", layers);
        }
    }
}
