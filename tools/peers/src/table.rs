//! The results as text.

use crate::race::Row;

pub(crate) fn markdown(rows: &[Row]) -> String {
    let head = "| Workload | Size | Gamma | Fastest peer | Its cost | Ratio | At least | Aim | Other peers |\n\
                |---|--:|--:|---|--:|--:|--:|--:|---|\n";
    rows.iter().fold(head.to_owned(), |table, row| table + &line(row))
}

fn line(row: &Row) -> String {
    let (workload, (peer, cost)) = (row.workload, row.peers[0]);
    let others = row.peers[1..].iter().map(|&(name, cost)| format!("{name} {}", figure(cost)));
    let short = if row.is_short() { " (short)" } else { "" };
    let cells = [
        format!("{}, {}", workload.name, workload.unit),
        thousands(row.size),
        figure(row.ours),
        peer.to_owned(),
        figure(cost),
        format!("**{:.1}x**{short}", row.ratio()),
        row.minimum().map_or_else(String::new, |minimum| format!("{minimum}x")),
        format!("{}x", workload.aim),
        others.collect::<Vec<_>>().join(", "),
    ];
    format!("| {} |\n", cells.join(" | "))
}

/// Three significant digits, or all of a longer whole number.
fn figure(cost: f64) -> String {
    match (2.0 - cost.log10().floor()) as usize {
        0 => thousands(cost.round() as usize),
        decimals => format!("{cost:.decimals$}"),
    }
}

pub(crate) fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        rest => format!("{},{:03}", thousands(rest), number % 1000),
    }
}
