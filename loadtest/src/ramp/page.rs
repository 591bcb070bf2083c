//! Ramps as one HTML page that needs no other file: findings, plots and every trial.

use std::{fmt::Write, path::Path};

use anyhow::Context;
use plotters::prelude::*;

use super::RampReport;
use crate::{Report, Verdict};

/// A figure's title, and how to read it from a trial.
type Figure = (&'static str, fn(&Report) -> Option<f64>);

const FIGURES: [Figure; 8] = [
    ("Server CPU, cores", |trial| Some(trial.server.as_ref()?.server_cpu_share)),
    ("Generator CPU, cores", |trial| Some(trial.generator_cpu_share)),
    ("Ticks a second", |trial| Some(trial.ticks_per_second)),
    ("Frame age at p99, ms", |trial| Some(trial.frame_age_ms.p99)),
    ("Server µs per player per tick", |trial| {
        Some(trial.server.as_ref()?.server_cpu_us_per_player_tick)
    }),
    ("Server memory, MiB", |trial| Some(trial.server.as_ref()?.server_rss_mib)),
    ("Payload bytes per player per tick", |trial| Some(trial.bytes_per_player_tick)),
    ("Wire bytes per player per tick", |trial| Some(trial.udp_bytes_per_player_tick)),
];
/// Told apart with any kind of colour blindness.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(90, 90, 90),
];
const STYLE: &str =
    "body { font: 15px/1.5 sans-serif; max-width: 1280px; margin: 2em auto; padding: 0 1em }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse }
th, td { padding: .2em .7em; text-align: right; border-bottom: 1px solid #ddd }
th:last-child, td:last-child { text-align: left }";

/// Writes the page, with `preface` as fixed-width text at its top.
pub(crate) fn write_page(
    path: &Path,
    title: &str,
    preface: &str,
    ramps: &[&RampReport],
) -> anyhow::Result<()> {
    let page = render(title, preface, ramps)?;
    std::fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))
}

fn render(title: &str, preface: &str, ramps: &[&RampReport]) -> anyhow::Result<String> {
    let (title, preface) = (escape(title), escape(preface));
    let mut page = format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8><title>{title}</title>\
         <style>{STYLE}</style><h1>{title}</h1><pre>{preface}</pre>\n"
    );
    for (ramp, RGBColor(red, green, blue)) in ramps.iter().zip(COLOURS) {
        let (name, capacity) = (escape(&ramp.name), ramp.capacity);
        writeln!(
            page,
            "<div><b style='color: rgb({red} {green} {blue})'>● {name}</b>: {capacity}</div>"
        )?;
    }
    page += "<p>A dot is a run that was held, and a cross is one that was not.</p>\n";
    for figure in FIGURES {
        page += &plot(figure, ramps)?;
    }
    for ramp in ramps {
        write_table(&mut page, ramp)?;
    }
    Ok(page)
}

/// A ramp's trials from the fewest players up.
fn in_order(ramp: &RampReport) -> Vec<&Report> {
    let mut trials: Vec<_> = ramp.trials.iter().collect();
    trials.sort_by_key(|trial| trial.players);
    trials
}

/// A run that nobody joined measured nothing.
fn read((_, value): Figure, trial: &Report) -> Option<f64> {
    value(trial).filter(|_| trial.joined > 0)
}

fn plot(figure: Figure, ramps: &[&RampReport]) -> anyhow::Result<String> {
    let points = |ramp| -> Vec<_> {
        let point = |trial: &Report| {
            Some(((f64::from(trial.players), read(figure, trial)?), trial.verdict))
        };
        in_order(ramp).into_iter().filter_map(point).collect()
    };
    let series: Vec<_> = ramps.iter().copied().map(points).collect();
    let corners = series.iter().flatten().map(|&(point, _)| point);
    let Some((right, top)) = corners.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))) else {
        return Ok(String::new());
    };
    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, (420, 290)).into_drawing_area();
        let mut chart = ChartBuilder::on(&area)
            .caption(figure.0, ("sans-serif", 18))
            .margin(12)
            .x_label_area_size(38)
            .y_label_area_size(48)
            .build_cartesian_2d(0.0..right * 1.05, 0.0..top.max(0.01) * 1.1)?;
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("players").x_labels(7).y_labels(7).light_line_style(TRANSPARENT);
        mesh.x_label_formatter(&|players| format!("{players:.0}"));
        mesh.label_style(("sans-serif", 14)).draw()?;
        for (points, colour) in series.iter().zip(COLOURS) {
            let line = points.iter().map(|&(point, _)| point);
            chart.draw_series(LineSeries::new(line, colour.stroke_width(2)))?;
            for &(point, verdict) in points {
                if verdict == Verdict::Held {
                    chart.draw_series([Circle::new(point, 4, colour.filled())])?;
                } else {
                    chart.draw_series([Cross::new(point, 4, colour.stroke_width(2))])?;
                }
            }
        }
        area.present()?;
    }
    Ok(svg)
}

fn write_table(page: &mut String, ramp: &RampReport) -> std::fmt::Result {
    write!(page, "<h2>{}</h2><table><tr><th>Players", escape(&ramp.name))?;
    FIGURES.iter().try_for_each(|(title, _)| write!(page, "<th>{title}"))?;
    writeln!(page, "<th>Wrong copies<th>Verdict")?;
    for trial in in_order(ramp) {
        write!(page, "<tr><td>{}", trial.players)?;
        for figure in FIGURES {
            let value = read(figure, trial).map(|value| format!("{value:.2}"));
            write!(page, "<td>{}", value.unwrap_or_default())?;
        }
        writeln!(page, "<td>{} of {}<td>{}", trial.mismatches, trial.checks, trial.verdict)?;
    }
    writeln!(page, "</table>")
}

/// For text between tags.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ramp::Search;

    #[test]
    fn only_measured_figures_are_plotted_and_names_stay_text() {
        let mut search = Search::new(10, 10);
        search.trials.push(Report { players: 10, joined: 10, ..Report::default() });
        let page = render("", "", &[&RampReport::new("<script>.toml", &search)]).unwrap();
        assert_eq!(page.matches("<svg").count(), 5, "three figures need the server's own report");
        assert!(page.contains("&lt;script>.toml") && !page.contains("<script"));
    }
}
