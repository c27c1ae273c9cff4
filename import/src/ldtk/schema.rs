//! The parts of an LDtk project that matter here. What some versions lack has a default.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use gamma_engine::{Name, folded};
use glam::{DVec2, dvec2};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;
use smol_str::SmolStr;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Project {
    pub defs: Definitions,
    pub default_grid_size: Option<u16>,
    pub world_layout: Option<String>,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct World {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    #[serde(deserialize_with = "by_number")]
    pub layers: HashMap<i64, LayerDefinition>,
    #[serde(deserialize_with = "by_number")]
    pub entities: HashMap<i64, EntityDefinition>,
    #[serde(deserialize_with = "by_number")]
    pub tilesets: HashMap<i64, Tileset>,
    #[serde(skip)]
    values: OnceCell<HashSet<(Name, i64)>>,
}

impl Definitions {
    /// Whether an IntGrid layer of this name has this value.
    pub(super) fn has_value(&self, layer: &str, value: i64) -> bool {
        let all = self.layers.values().flat_map(|layer| {
            let name = folded(&layer.identifier);
            layer.int_grid_values.keys().map(move |&value| (name.clone(), value))
        });
        self.values.get_or_init(|| all.collect()).contains(&(folded(layer), value))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub uid: i64,
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    pub grid_size: u16,
    pub parallax_factor_x: f64,
    pub parallax_factor_y: f64,
    pub parallax_scaling: bool,
    /// The point that a tile shares with its cell, if they differ in size.
    pub tile_pivot_x: f64,
    pub tile_pivot_y: f64,
    #[serde(deserialize_with = "by_number")]
    pub int_grid_values: HashMap<i64, GridValue>,
    #[serde(deserialize_with = "by_number")]
    pub int_grid_values_groups: HashMap<i64, ValueGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct GridValue {
    pub value: u32,
    pub identifier: Option<String>,
    pub color: String,
    pub group_uid: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ValueGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    pub uid: i64,
    pub tile_render_mode: Option<String>,
    pub tile_opacity: Option<f32>,
    /// Top, right, bottom and left, if its tile is sliced in nine.
    pub nine_slice_borders: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Tileset {
    pub uid: i64,
    pub identifier: String,
    /// `None` for the icons that are built into LDtk.
    pub rel_path: Option<String>,
    pub tile_grid_size: u16,
    #[serde(deserialize_with = "tags_by_tile")]
    pub enum_tags: HashMap<i32, Vec<SmolStr>>,
    #[serde(deserialize_with = "by_number")]
    pub custom_data: HashMap<i64, CustomData>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EnumTag {
    enum_value_id: SmolStr,
    tile_ids: Vec<i32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct CustomData {
    pub tile_id: i32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Level {
    pub identifier: String,
    pub iid: Option<String>,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(default)]
    pub world_x: f64,
    #[serde(default)]
    pub world_y: f64,
    #[serde(default)]
    pub world_depth: i64,
    #[serde(rename = "__bgColor")]
    pub color: Option<String>,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "bgPos")]
    pub background_mode: Option<String>,
    #[serde(rename = "__bgPos")]
    pub background: Option<Background>,
    pub external_rel_path: Option<String>,
    /// From front to back.
    pub layer_instances: Option<Vec<LayerInstance>>,
}

impl Level {
    /// In pixels.
    pub(super) fn size(&self) -> DVec2 {
        dvec2(self.px_wid.into(), self.px_hei.into())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Background {
    pub top_left_px: [f64; 2],
    pub scale: [f64; 2],
    pub crop_rect: [f64; 4],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct LayerInstance {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u16,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: i64,
    pub visible: Option<bool>,
    /// Only the number under which its values were [set aside](crate::cell_lists).
    pub int_grid_csv: Option<[usize; 1]>,
    pub auto_layer_tiles: Vec<TileInstance>,
    pub grid_tiles: Vec<TileInstance>,
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub(super) struct TileInstance {
    pub px: [f64; 2],
    /// It is -1 once the tileset has been deleted.
    pub src: [i32; 2],
    /// Bit 0 mirrors x, and bit 1 mirrors y.
    #[serde(default, rename = "f")]
    pub flips: u16,
    #[serde(default, rename = "t")]
    pub id: i32,
    #[serde(rename = "a")]
    pub alpha: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__pivot")]
    pub pivot: [f64; 2],
    #[serde(rename = "__tags")]
    pub tags: Vec<String>,
    #[serde(rename = "__tile")]
    pub tile: Option<TileRect>,
    #[serde(rename = "__smartColor")]
    pub color: String,
    pub iid: String,
    pub def_uid: i64,
    pub px: [f64; 2],
    pub width: f64,
    pub height: f64,
    pub field_instances: Vec<Field>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct TileRect {
    pub tileset_uid: Option<i64>,
    pub x: u16,
    pub y: u16,
    pub w: u16,
    pub h: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__value")]
    pub value: Json,
}

/// A definition to which others refer by a number.
trait Numbered: DeserializeOwned {
    fn number(&self) -> i64;
}

macro_rules! numbered {
    ($($definition:ident by $field:ident),*) => {$(
        impl Numbered for $definition {
            fn number(&self) -> i64 {
                self.$field.into()
            }
        }
    )*};
}
numbered!(LayerDefinition by uid, EntityDefinition by uid, Tileset by uid);
numbered!(GridValue by value, ValueGroup by uid, CustomData by tile_id);

/// Of two with one number, the first counts.
fn by_number<'de, D: Deserializer<'de>, T: Numbered>(list: D) -> Result<HashMap<i64, T>, D::Error> {
    Ok(Vec::<T>::deserialize(list)?.into_iter().rev().map(|it| (it.number(), it)).collect())
}

fn tags_by_tile<'de, D: Deserializer<'de>>(
    list: D,
) -> Result<HashMap<i32, Vec<SmolStr>>, D::Error> {
    let mut tags = HashMap::<i32, Vec<SmolStr>>::new();
    for EnumTag { enum_value_id, tile_ids } in Vec::deserialize(list)? {
        tile_ids.into_iter().for_each(|id| tags.entry(id).or_default().push(enum_value_id.clone()));
    }
    Ok(tags)
}
