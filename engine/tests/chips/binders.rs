use super::*;

/// Ignores capitals, and makes nothing for `_`.
struct Letters(Log);

impl Driver<char> for Letters {
    type Key = char;
    type Component = u32;

    fn key(&self, letter: &char) -> char {
        letter.to_ascii_lowercase()
    }

    fn filter(&self, letter: &char) -> bool {
        !letter.is_uppercase()
    }

    fn enter(&mut self, letter: &char) -> Option<u32> {
        self.0.push(format!("+{letter}"));
        (*letter != '_').then_some(0)
    }

    fn update(&mut self, letter: &char, age: &mut u32) {
        *age += 1;
        self.0.push(format!("{letter}{age}"));
    }

    fn exit(&mut self, letter: &char, _: u32) {
        self.0.push(format!("-{letter}"));
    }
}

#[test]
fn exits_come_before_enters_and_enters_before_updates() {
    let (mut binder, mut driver) = (Binder::new(), Letters(Log::default()));
    for (list, expected) in [
        ("ab", "+a, +b, a1, b1"),
        ("ab", "a2, b2"),
        ("cb", "-a, +c, c1, b3"),
        ("bcb_", "+_, b4, c2"),
        ("Bc_", "-b, c3"),
        ("bc", "+b, b1, c4"),
        ("b", "-c, b2"),
    ] {
        binder.update(|| list.chars(), &mut driver);
        assert_eq!(driver.0.take(), expected, "{list}");
    }
    assert_eq!(binder.get_mut(&'c'), None);
    assert_eq!(binder.get(&'b'), Some(&2));
}

struct Boxes;

impl Driver<EntityRef<'_>> for Boxes {
    type Key = Entity;
    type Component = Aabb;

    fn key(&self, entity: &EntityRef) -> Entity {
        entity.handle()
    }

    fn filter(&self, entity: &EntityRef) -> bool {
        entity.is_alive()
    }

    fn enter(&mut self, entity: &EntityRef) -> Option<Aabb> {
        Some(entity.bounds())
    }

    fn update(&mut self, entity: &EntityRef, bounds: &mut Aabb) {
        *bounds = entity.bounds();
    }
}

#[test]
fn presentation_repairs_itself_after_a_rewind_without_allocating() {
    let (start, mut binder) = (World::new(&game()), Binder::new());
    let (mut later, coin) = (start.clone(), start.find("coin").unwrap().handle());
    hold(&mut later, 40, Input::RIGHT);
    let mut there_and_back = || {
        for (world, has_coin) in [(&start, true), (&later, false), (&start, true)] {
            binder.update(|| world.entities(), &mut Boxes);
            assert_eq!(binder.get(&coin).is_some(), has_coin);
            assert_eq!(binder.get(&world.character().handle()), Some(&world.character().bounds()));
        }
    };
    there_and_back();
    assert_eq!(allocation_counter::measure(there_and_back).count_total, 0);
}

/// Keeps `a` and `b` in either case.
struct Early(Log);

impl Driver<char> for Early {
    type Key = char;
    type Component = ();

    fn key(&self, letter: &char) -> char {
        letter.to_ascii_lowercase()
    }

    fn filter(&self, letter: &char) -> bool {
        "abAB".contains(*letter)
    }

    fn enter(&mut self, letter: &char) -> Option<()> {
        self.0.push(format!("[{letter}"));
        Some(())
    }

    fn exit(&mut self, letter: &char, (): ()) {
        self.0.push(format!("{letter}]"));
    }
}

#[test]
fn several_drivers_each_keep_their_own_for_what_passes_their_own_filter() {
    let log = Log::default();
    let (mut binder, mut drivers) = (Binder::new(), (Letters(log.clone()), Early(log.clone())));
    for (list, expected) in [
        ("ac", "+a, [a, +c, a1, c1"),
        ("bc", "-a, a], +b, [b, b1, c2"),
        ("BC", "-c, -b"),
        ("b", "+b, b1"),
    ] {
        binder.update(|| list.chars(), &mut drivers);
        assert_eq!(log.take(), expected, "{list}");
    }
    let (age, early) = binder.get(&'b').unwrap();
    assert_eq!((age.get(), early.get()), (Some(&1), Some(&())));
}
