//! The models and textures of Windfall.

mod fox;
mod glb;
mod props;
mod rig;
mod scenery;
mod shape;
mod textures;

use self::rig::Rig;
use crate::{Files, Outcome};

const CREAM: u32 = 0xfff4e0;
const RED: u32 = 0xf04e4a;
const WOOD: u32 = 0x94603f;

pub(crate) fn files() -> Outcome<Files> {
    let mut cloud = Rig::from(scenery::cloud());
    cloud.joints[0].glows = true;
    let models = [
        ("fox", fox::fox()),
        ("apple", props::apple()),
        ("boat", props::boat()),
        ("crab", props::crab()),
        ("lantern", props::lantern()),
        ("toadstool", props::toadstool()),
        ("windmill", props::windmill()),
        ("apple_tree", scenery::apple_tree().into()),
        ("blossom", scenery::tree(scenery::PINK).into()),
        ("bush", scenery::bush().into()),
        ("cloud", cloud),
        ("daisies", scenery::flowers(0xffffff).into()),
        ("fence", scenery::fence().into()),
        ("isle", scenery::isle(1, false).into()),
        ("lighthouse", scenery::isle(2, true).into()),
        ("maple", scenery::tree(scenery::GOLD).into()),
        ("pine", scenery::pine().into()),
        ("poppies", scenery::flowers(0xff6a7a).into()),
        ("rock", scenery::rock().into()),
        ("sea", scenery::sea().into()),
    ];
    let pictures = [
        ("cliff", textures::cliff()),
        ("crate", textures::crate_side()),
        ("lawn", textures::lawn()),
        ("planks", textures::planks()),
        ("sky", textures::sky()),
    ];
    let models = models.iter().map(|(name, rig)| Ok((format!("{name}.glb"), glb::encode(rig))));
    models.chain(pictures.iter().map(|(name, it)| Ok((format!("{name}.png"), it.png()?)))).collect()
}
