use gamma_engine::Json;
use serde::{Deserialize, Serialize};

use super::*;

#[test]
fn any_json_survives_a_message_a_snapshot_and_text() {
    let samples = [
        json!(null),
        json!("text"),
        json!(0.5),
        json!(0.000_000_1),
        json!(u64::MAX),
        json!([1, 2]),
        json!([1, 1e300]),
        json!({ "b": [true, null, { "c": 0.100_000_000_000_000_12 }], "a": -7, "": {} }),
    ];
    for sample in samples {
        let mut world = world(On::new("keep", |cx, it| cx.world.set_value("it", it.data.clone())));
        post(&mut world, Message::new("keep").carrying(sample.clone()));
        let hash = world.hash();
        world.load(&world.save()).unwrap();
        let data = world.value("it").unwrap();
        assert_eq!((&*data.to_json(), world.hash()), (&sample, hash));
        let text = serde_json::to_string(data).unwrap();
        assert_eq!(
            (&serde_json::from_str::<Data>(&text).unwrap(), text),
            (data, sample.to_string())
        );
    }
}

#[test]
fn simple_json_is_the_simple_variant() {
    assert_eq!(Data::from(json!(2.5)), 2.5.into());
    assert_eq!(Data::from(json!([1, -2])), Vector::new(1, -2).into());
    assert_eq!(Data::from(&"word"), "word".into());
    assert_eq!(Data::from(Data::pack(&(7_u8, 300_u32)).to_json()).unpack(), Some((7_u8, 300_u32)));
}

#[test]
fn json_that_is_nested_too_deeply_is_refused() {
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
    assert!(!Json::from(nested(Json::MAX_DEPTH)).is_null());
    assert!(Json::from(nested(Json::MAX_DEPTH + 1)).is_null());
    assert!(serde_json::from_value::<Json>(nested(Json::MAX_DEPTH + 1)).is_err());
}

#[test]
fn an_old_form_is_read_over_the_defaults() {
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Quiver {
        arrows: u32,
        burning: bool,
    }
    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Bag {
        gold: u32,
        name: String,
        quiver: Quiver,
        gems: Vec<u8>,
    }
    let old = json!({ "gold": 3, "name": 9, "quiver": { "arrows": 5 }, "dropped": true });
    let bag = Bag { gold: 3, quiver: Quiver { arrows: 5, burning: false }, ..Bag::default() };
    assert_eq!(Json::from(old).read_over(&Bag::default()), Some(bag));
    assert_eq!(Json::of(&7).read_over(&Bag::default()), None);
}
