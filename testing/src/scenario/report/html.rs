//! One page, with its pictures inside it and no script.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Outcome, Verdict, tally};
use crate::markup::{data_url, escape};

const HEAD: &str = include_str!("head.html");

/// A web page of the outcomes.
pub fn html(outcomes: &[Outcome]) -> String {
    html_with_links(outcomes, |_| None)
}

/// As [`html`], with links to the outcomes' [pages](Outcome::pages). `file_name` gives the name of the
/// file beside it that holds each, by its number among them all, counting from 1.
pub fn html_with_links(
    outcomes: &[Outcome],
    file_name: impl Fn(usize) -> Option<String>,
) -> String {
    let title = format!("Scenarios: {}", tally(outcomes));
    let failed = outcomes.iter().enumerate().filter(|(_, it)| it.verdict > Verdict::Blessed);
    let failures: String = failed.map(section).collect();
    let mut links = (1..).map(|number| file_name(number).map(|name| link(&name)));
    let rows = outcomes.iter().enumerate().map(|(number, outcome)| {
        row(number, outcome, &String::from_iter(links.by_ref().take(outcome.pages.len()).flatten()))
    });
    let rows: String = rows.collect();
    let table = format!("<h2>All scenarios</h2>\n<table>\n{rows}</table>\n");
    format!("{HEAD}<title>{title}</title>\n<h1>{title}</h1>\n{failures}{table}")
}

fn section((number, outcome): (usize, &Outcome)) -> String {
    let figures = outcome.figures.iter().map(|figure| {
        let (caption, data) = (figure.caption, data_url(&figure.png));
        format!("<figure><img alt=\"{caption}\" src=\"{data}\"><figcaption>{caption}</figcaption></figure>\n")
    });
    let heading =
        format!("<h2 id=\"s{number}\">{} {}</h2>", badge(outcome), escape(&outcome.name()));
    let (details, figures) = (escape(&outcome.details), String::from_iter(figures));
    format!("{heading}\n<pre>{details}</pre>\n<div class=\"pictures\">{figures}</div>\n")
}

fn link(file_name: &str) -> String {
    let url = utf8_percent_encode(file_name, const { &NON_ALPHANUMERIC.remove(b'.').remove(b'-') });
    format!(" (<a href=\"{url}\">what the solver found</a>)")
}

fn row(number: usize, outcome: &Outcome, links: &str) -> String {
    let mut name = escape(&outcome.name());
    if outcome.verdict > Verdict::Blessed {
        name = format!("<a href=\"#s{number}\">{name}</a>");
    }
    format!(
        "<tr><td>{}<td>{name}{links}<td>{:.1} ms\n",
        badge(outcome),
        outcome.time.as_secs_f64() * 1e3
    )
}

fn badge(outcome: &Outcome) -> String {
    format!("<b class=\"{0}\">{0}</b>", outcome.verdict.word())
}
