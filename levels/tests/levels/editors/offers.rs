//! Prices, gifts and water in an editor's map.

use gamma_engine::blocks::{Drops, Offer, Zone};

use super::*;

fn map_with(attributes: &str, inside: &str) -> String {
    tmx("", &[floor(), on_floor(attributes, inside)].concat())
}

#[test]
fn a_price_is_text_and_a_name_that_is_no_type_is_left_out() {
    let fields = [("costs", "score = 2"), ("grants", "dash"), ("drops", "gold")];
    let fields = fields
        .map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#))
        .concat();
    let loaded =
        map(&map_with(r#"type="collectable""#, &format!("<properties>{fields}</properties>")));
    let world = World::new(&loaded.game);
    let it = world.entities().find(|it| it.has_tag("collectable")).unwrap();
    let Offer { costs, grants, .. } = it.block().unwrap();
    assert_eq!(
        (&costs[..], &grants[..]),
        (&[("score".into(), 2.into())][..], &["dash".into()][..])
    );
    assert!(it.block::<Drops>().is_none());
    assert!(loaded.notes.iter().any(|note| note.message.contains("`drops`")));
}

#[test]
fn water_is_scenery_until_the_game_has_a_type_of_that_name() {
    let has_zone = |game| {
        let loaded = in_game(game, &map_with(r#"type="Water""#, "")).unwrap();
        World::new(&loaded.game).entities().any(|it| it.block::<Zone>().is_some())
    };
    assert_eq!(["", "types.water = {}"].map(has_zone), [false, true]);
}
