//! What single tiles and objects are, by their properties, pictures, places and number.

use std::path::Path;

use gamma_look::art::Paint;
use glam::{DVec2, dvec2};
use indexmap::IndexMap;
use itertools::Itertools;

use super::{SAMPLE, has_any, is_ground, most};
use crate::map::{LayerKind, Map};
use crate::metadata::Value;
use crate::roles::assign::LayerRoles;
use crate::roles::words::{Words, has_word, properties_called};
use crate::roles::{Basis, Classifier, Guess, Item, Role};
use crate::shape::Rect;

/// No character, enemy or goal is larger than this, in units.
pub(super) const LARGEST: f64 = 4.0;
/// What a map has more of than this is scenery.
const MOST: usize = 1000;

/// The tiles or objects of one layer that are known by one name.
#[derive(Default)]
pub(super) struct Group {
    layer: usize,
    items: Vec<usize>,
    pub words: Words,
    pub count: usize,
    /// Where the first few are.
    pub places: Vec<Rect>,
}

impl Group {
    /// The first few groups of the items that pass a test, of those that are small and in the map.
    /// A layer such as `Trees` has none.
    pub(super) fn all(layers: &[LayerRoles], test: impl Fn(&Item) -> bool) -> Vec<Self> {
        let fits =
            |it: &Item| it.is_within(LARGEST) && it.places().all(|at| at.touches(it.map.bounds));
        let open = layers.iter().filter(|it| it.layer.kind != LayerKind::AutoTiles);
        let open = open.filter(|it| !has_word(&it.layer.metadata, "inert"));
        let (items, mut named) = (open.flat_map(|it| it.items.iter().enumerate()), IndexMap::new());
        for (at, item) in items.filter(|(_, it)| test(it) && fits(it)) {
            let (layer, name) = (item.number, item.known_by().label());
            let new = || Self { layer, words: Words::of(name), ..Self::default() };
            let group = named.entry((layer, name)).or_insert_with(new);
            group.items.push(at);
            group.places.extend(item.places().take(SAMPLE - group.places.len()));
            group.count += item.count;
        }
        let first = named.into_values().take(4 * SAMPLE);
        first.filter(|it| !it.words.is_blank && it.count <= MOST).collect()
    }

    pub(super) fn take_for(&self, role: Role, why: &str, layers: &mut [LayerRoles]) {
        let guess = Guess { role, basis: Basis::Layout, why: why.into() };
        self.items.iter().for_each(|&at| layers[self.layer].items[at].guess = guess.clone());
    }
}

/// Slighter evidence than a name counts in a layer that has no role, and among tiles of ground.
pub(super) fn add_hints(roles: &mut LayerRoles, classifier: &Classifier) {
    let LayerRoles { layer, guess, items } = roles;
    let is_ground = guess.role == Role::Solid && !guess.is_forced() && layer.objects.is_empty();
    for item in items.iter_mut().filter(|it| (guess.is_blank() || is_ground) && it.own.is_blank()) {
        item.own = by_properties(item).or_else(|| by_picture(item, classifier)).unwrap_or_default();
    }
}

/// What the properties of an object with no role suggest.
fn by_properties(item: &Item) -> Option<Guess> {
    let size = item.object?.outline.bounds().size();
    let has = |row| properties_called(item.metadata, row).any(|it| !it.leaves().is_empty());
    let is_name = |it: &Value| it.number().is_none() && !it.name().is_empty();
    let is_trigger = has("destination") && (has("goal") || item.has_word("trigger"));
    if is_trigger || properties_called(item.metadata, "level").any(is_name) {
        return Some(Guess::because(Role::Exit, "it names a level"));
    }
    let is_wide = size.x >= 2.0 * size.y.max(1.0) && !has("health");
    let role = if is_wide { Role::MovingPlatform } else { Role::Enemy };
    let acts = (has("route") || has("health")) && !item.has_word("inert");
    acts.then(|| Guess::because(role, "it has a route or health"))
}

/// What the name of a picture's file suggests. A sheet's says nothing of each tile, unless it is
/// one row, which is an animation.
fn by_picture(item @ Item { map, .. }: &Item, classifier: &Classifier) -> Option<Guess> {
    let tile = match item.object {
        Some(object) => object.sprite.filter(|_| object.metadata.class.is_empty())?.cell.tile()?,
        None => Some(item.index).filter(|_| item.layer.kind == LayerKind::Tiles)?,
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
pub(super) fn find_start(layers: &mut [LayerRoles]) {
    let has_start = has_any(layers, Role::Start);
    let may_be = |it: &Item| !has_start && (it.guess.is_blank() || it.is_guessed(Role::Enemy));
    let is_start = |it: &&Group| it.count == 1 && (it.words.has("player") || it.words.has("start"));
    if let Some(group) = Group::all(layers, may_be).iter().find(is_start) {
        group.take_for(Role::Start, "nothing else is called a player or a start", layers);
    }
}

/// Tiles of gems that lie in a wall are art. A layer of bare boxes that lie in walls, or in rows of
/// bricks, marks the blocks that hold coins.
pub(super) fn find_buried_coins(layers: &mut [LayerRoles], map: &Map) {
    for at in 0..layers.len().min(4 * SAMPLE) {
        let LayerRoles { layer, items, .. } = &layers[at];
        let is_wall = |item: usize, x, y| {
            let mut places = items[item].places().map(|it| it.center() + dvec2(x, y) * map.unit);
            places.all(|at| layers.iter().any(|it| it.covers(at, at, is_ground)))
        };
        let is_in_wall = |&it: &usize| is_wall(it, 0.0, 0.0);
        let is_in_row =
            |&it: &usize| is_wall(it, -1.0, 0.0) && is_wall(it, 1.0, 0.0) && !is_wall(it, 1.0, 1.0);
        let is_tiles = layer.kind == LayerKind::Tiles;
        let fits = |it: &Item| is_tiles || it.own.is_blank() && it.is_bare() && !it.is_within(0.0);
        let coins = items.iter().positions(|it| it.is_guessed(Role::Coin) && fits(it));
        let few = coins.clone().take(SAMPLE).collect_vec();
        let in_rows = || 5 * few.iter().copied().filter(is_in_row).count() >= few.len();
        let (buried, role) = match is_tiles {
            true => (few.into_iter().filter(is_in_wall).collect_vec(), Role::Decoration),
            false if few.iter().all(is_in_wall) || in_rows() => (coins.collect(), Role::Solid),
            false => continue,
        };
        let guess = Guess::because(role, "it lies in a wall");
        buried.into_iter().for_each(|item| layers[at].items[item].guess = guess.clone());
    }
}

/// Things of an unknown name may be what a map otherwise lacks. Coins are small and float. Enemies
/// stand, and have no picture in the map, since the game draws them.
pub(super) fn find_coins_and_enemies(layers: &mut [LayerRoles]) {
    let [has_coins, has_enemies] = [Role::Coin, Role::Enemy].map(|role| has_any(layers, role));
    let may_act = |it: &Group| !it.words.has("inert") && !it.words.has("material");
    let unknown = Group::all(layers, |it| it.guess.is_blank());
    for group in unknown.into_iter().filter(may_act).take(SAMPLE) {
        let Group { layer, items, words, count, places } = &group;
        let first = &layers[*layer].items[items[0]];
        let stands = most(places, |at| {
            let below = at.feet() + DVec2::Y * first.map.unit / 2.0;
            layers.iter().any(|it| it.covers(at.center(), below, is_ground))
        });
        let moves = properties_called(first.metadata, "motion").next().is_some();
        let is_marker = !has_enemies && *count >= 2 && first.is_bare();
        let is_lone = |&it: &usize| layers[*layer].items[it].metadata.links().count() == 0;
        let may_be_coin = match first.object {
            Some(_) => first.is_within(2.0) && items.iter().all(is_lone),
            // A layer of many different tiles is a picture.
            None => first.layer.kind == LayerKind::Tiles && items.len() == 1,
        };
        if first.object.is_some() && (words.has("creature") || stands && (moves || is_marker)) {
            group.take_for(Role::Enemy, "a creature, or a marker on the ground", layers);
        } else if !has_coins && *count >= 3 && may_be_coin && !stands {
            group.take_for(Role::Coin, "several small things in the air", layers);
        }
    }
}
