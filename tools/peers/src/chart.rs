//! The results as a picture: a bar for each ratio, on a logarithmic scale.

use crate::race::Row;
use crate::table::thousands;

const WIDTH: f64 = 860.0;
/// Where the bars begin, and where the longest may end.
const BARS: [f64; 2] = [350.0, 800.0];
const TOP: f64 = 58.0;
const BAR_PITCH: f64 = 15.0;
const GROUP_GAP: f64 = 14.0;
const TICKS: [f64; 11] = [0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0];
const INK: &str = "#24292f";
const FAINT: &str = "#6e7781";

pub(crate) fn svg(rows: &[Row]) -> String {
    let greatest = rows.iter().map(|row| row.ratio().max(row.workload.aim)).fold(1.0, f64::max);
    let x = |ratio: f64| {
        let share = (ratio / TICKS[0]).log(greatest / TICKS[0]).max(0.0);
        BARS[0] + share * (BARS[1] - BARS[0])
    };
    let (mut groups, mut bottom) = (String::new(), TOP);
    for group in rows.chunk_by(|one, other| one.workload == other.workload) {
        groups += &bars(group, bottom, x);
        bottom += group.len().max(2) as f64 * BAR_PITCH + GROUP_GAP;
    }
    let mut grid = String::new();
    for tick in TICKS.into_iter().filter(|&tick| tick <= greatest) {
        let color = if tick == 1.0 { FAINT } else { "#e4e7eb" };
        grid += &rectangle([x(tick), TOP - 6.0, 1.0, bottom - TOP], color);
        grid += &text([x(tick), bottom + 8.0], "middle", FAINT, &format!("{tick}x"));
    }
    let key = "One thread, least CPU time. The dark marks are each workload's minimum and its aim.";
    let head = text([12.0, 22.0], "start", INK, "How many times as fast as the fastest peer")
        + &text([12.0, 39.0], "start", FAINT, key);
    let height = bottom + 20.0;
    let ground = rectangle([0.0, 0.0, WIDTH, height], "#fff");
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' \
         viewBox='0 0 {WIDTH} {height}' font-family='sans-serif' font-size='12'>\n\
         {ground}{head}{grid}{groups}</svg>\n"
    )
}

/// One workload's name, and its bar for each size.
fn bars(group: &[Row], top: f64, x: impl Fn(f64) -> f64) -> String {
    let (workload, (peer, _)) = (group[0].workload, group[0].peers[0]);
    let mut svg = text([12.0, top + 11.0], "start", INK, workload.name)
        + &text([12.0, top + 26.0], "start", FAINT, &format!("against {peer}"));
    for (number, row) in group.iter().enumerate() {
        let (y, ratio) = (top + number as f64 * BAR_PITCH, row.ratio());
        let color = if row.is_short() { "#e8a04c" } else { "#5aa9e6" };
        svg += &text([BARS[0] - 8.0, y + 11.0], "end", FAINT, &thousands(row.size));
        svg += &rectangle([BARS[0], y + 1.0, x(ratio) - BARS[0], BAR_PITCH - 3.0], color);
        let clear_of_marks = x(ratio.max(workload.aim)) + 7.0;
        svg += &text([clear_of_marks, y + 11.0], "start", INK, &format!("{ratio:.1}x"));
    }
    for mark in [workload.at_least, workload.aim] {
        svg += &rectangle([x(mark), top - 1.0, 1.5, group.len() as f64 * BAR_PITCH + 1.0], INK);
    }
    svg
}

fn rectangle([x, y, width, height]: [f64; 4], fill: &str) -> String {
    format!("<rect x='{x:.1}' y='{y}' width='{width:.1}' height='{height}' fill='{fill}'/>\n")
}

fn text([x, y]: [f64; 2], anchor: &str, fill: &str, words: &str) -> String {
    format!("<text x='{x:.1}' y='{y}' text-anchor='{anchor}' fill='{fill}'>{words}</text>\n")
}
