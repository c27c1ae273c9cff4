use gamma_engine::prelude::*;

fn scene() -> World {
    let thing = |x: i32, id: &str| Spec::at(x, 0).size(1, 2).id(id);
    let seam = [Spec::at(20, 0).size(1, 1).id("low"), Spec::at(20, 1).size(1, 1).id("high")];
    let things = [
        thing(3, "coin").collectable(),
        thing(5, "glass").set("layers", "glass"),
        thing(8, "wall"),
        thing(12, "ledge").one_way(),
    ];
    crate::world_with(things.into_iter().chain(seam))
}

fn ray(
    world: &World,
    from: (f64, f64),
    to: (f64, f64),
    layers: Layers,
) -> Option<(Name, Side, Vector)> {
    world
        .cast_ray(from, to, layers)
        .map(|hit| (world.get(hit.entity).unwrap().id(), hit.side, hit.position))
}

#[test]
fn a_ray_meets_the_first_solid_on_its_layers() {
    let world = scene();
    assert_eq!(
        ray(&world, (1.0, 0.5), (9.0, 1.5), Layers::ALL),
        Some(("glass".into(), Side::Left, Vector::new(5, 1)))
    );
    assert_eq!(ray(&world, (1.0, 0.5), (9.0, 0.5), world.layers(["default"])).unwrap().0, "wall");
    assert_eq!(ray(&world, (1.0, 0.5), (4.9, 0.5), Layers::ALL), None);
}

#[test]
fn a_ray_meets_a_one_way_only_from_above_and_never_slips_through_a_seam() {
    let world = scene();
    assert_eq!(ray(&world, (12.5, 5.0), (12.5, -5.0), Layers::ALL).unwrap().0, "ledge");
    assert_eq!(ray(&world, (10.0, 1.0), (30.0, 1.0), Layers::ALL).unwrap().0, "high");
}

#[test]
fn an_entity_can_cast_its_own_box() {
    let world = scene();
    let hit = world.cast_box(world.character().bounds(), (40_000, 0), Layers::ALL).unwrap();
    assert_eq!((hit.side, hit.position), (Side::Left, Vector::new(4.25, 0)));
}

#[test]
fn touching_is_not_overlapping() {
    let world = scene();
    let ids: Vec<_> = world
        .overlapping(Aabb::new(2, 0, 8, 1), Layers::ALL)
        .into_iter()
        .map(|it| world.get(it).unwrap().id())
        .collect();
    assert_eq!(ids, ["coin", "glass"]);
}
