//! Charts as SVG. Series differ in colour and in their mark, so none depends on colour alone.

use std::collections::HashSet;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::comparison::Effort;
use crate::units;
use crate::{Result, failure, printable};

/// Okabe and Ito's colours for colour-blind readers, without the yellow that white paper swallows.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const MARKS: [&[(i32, i32)]; 5] = [
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (6, 5), (-6, 5)],
    &[(0, -6), (6, 0), (0, 6), (-6, 0)],
    &[(0, 6), (6, -5), (-6, -5)],
    &[(-5, -6), (6, 0), (-5, 6)],
];
const FONT: (&str, u32) = ("sans-serif", 15);
/// The width of the plot with its axes, a line's height and a letter's width, in pixels.
const PLOT_WIDTH: u32 = 460;
const LINE: u32 = 20;
const LETTER: u32 = 7;
/// Points are merged within each of so many columns, or in a scatter plot, of so many cells a side.
const COLUMNS: f64 = 200.0;
const CELLS: f64 = 48.0;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// A value that holds from each point's effort until the next, and the last until `end`.
pub struct Steps {
    pub points: Vec<(f64, f64)>,
    pub end: f64,
}

pub struct Series<'a> {
    pub name: &'a str,
    pub style: usize,
    pub lines: Vec<Steps>,
}

pub struct Bar<'a> {
    pub group: &'a str,
    pub kind: &'a str,
    pub value: f64,
}

/// The least and the greatest value, or zeros.
pub fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or_default()
}

fn colour(style: usize) -> RGBColor {
    COLOURS[style % COLOURS.len()]
}

fn mark(style: usize) -> Polygon<(i32, i32)> {
    Polygon::new(MARKS[style % MARKS.len()], colour(style).filled())
}

fn text_width<'a>(texts: impl Iterator<Item = &'a str>) -> u32 {
    LETTER * texts.map(|text| text.chars().count().min(80) as u32).max().unwrap_or(0)
}

/// A plot of this size, with a legend of names and styles to its right.
fn with_legend(
    (width, height): (u32, u32),
    legend: &[(&str, usize)],
    plot: impl FnOnce(&Area) -> Drawn,
) -> Result<String> {
    let size = (
        width + 36 + text_width(legend.iter().map(|entry| entry.0)),
        height.max(LINE * (legend.len() as u32 + 1)),
    );
    let mut svg = String::new();
    let draw = |root: Area| {
        let (left, right) = root.split_horizontally(width);
        plot(&left)?;
        for (row, &(name, style)) in (1..).zip(legend) {
            let y = row * LINE as i32;
            right.draw(&(EmptyElement::at((12, y)) + mark(style)))?;
            right.draw_text(
                &printable(name),
                &TextStyle::from(FONT).pos(Pos::new(HPos::Left, VPos::Center)),
                (26, y),
            )?;
        }
        root.present()
    };
    draw(SVGBackend::with_string(&mut svg, size).into_drawing_area())
        .map_err(|error| failure(format_args!("chart: {error}")))?;
    Ok(svg)
}

/// A log scale from a round number, that holds these amounts.
fn log_range(effort: Effort, amounts: impl Iterator<Item = f64>) -> (f64, f64) {
    let (first, last) = extent(amounts.map(|amount| amount.clamp(effort.least(), 1e18)));
    let last = last.max(10.0 * effort.least());
    (0.9 * 10f64.powf(first.clamp(effort.least(), last / 10.0).log10().floor()), 1.3 * last)
}

fn round_label(text: String) -> String {
    text.replace(".00", "").replace(".0", "")
}

/// Step lines against effort on a log scale. Values outside `(low, high)` are drawn at the edge.
pub fn steps(
    series: &[Series],
    effort: Effort,
    label: &str,
    (low, high): (f64, f64),
) -> Result<String> {
    let lines = || series.iter().flat_map(|series| &series.lines);
    // A value of 0, which a line has before anything happens, does not stretch the axis.
    let is_shown = |point: &&(f64, f64)| point.1 != 0.0 && (low..=high + 1e-9).contains(&point.1);
    let shown = lines().flat_map(|line| &line.points).filter(is_shown).map(|point| point.0);
    let (first, last) = log_range(effort, shown.chain(lines().map(|line| line.end)));
    let margin =
        (0.05 * (high - low)).max(if high > low { 0.0 } else { 1.0 }).max(1e-9 * high.abs());
    let bottom = low - margin;
    let top = high + margin;
    let column = |amount: f64| (COLUMNS * (amount / first).log(last / first)) as u32;
    let legend: Vec<_> = series.iter().map(|series| (series.name, series.style)).collect();
    with_legend((PLOT_WIDTH, 290), &legend, |area| {
        let digits = format!("{top:.0}").len() as u32;
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .x_label_area_size(42)
            .y_label_area_size(34 + LETTER * digits)
            .build_cartesian_2d((first..last).log_scale(), bottom..top)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(FONT)
            .x_desc(format!("{} (log scale)", effort.name()))
            .x_labels(8)
            .x_label_formatter(&|&amount| round_label(effort.print(amount)))
            .y_desc(label)
            .y_labels(6)
            .y_label_formatter(&|value| {
                if (value - value.round()).abs() < 1e-6 {
                    format!("{:.0}", value.round() + 0.0)
                } else {
                    String::new()
                }
            })
            .draw()?;
        for Series { style, lines, .. } in series {
            for line in lines.iter().filter(|line| !line.points.is_empty()) {
                let points: Vec<_> = line
                    .points
                    .iter()
                    .map(|&(time, value)| (time.clamp(first, last), value.clamp(bottom, top)))
                    .collect();
                let alike = points.chunk_by(|a, b| column(a.0) == column(b.0));
                let points = Vec::from_iter(alike.filter_map(|alike| alike.last().copied()));
                // Of the points beyond the edge, only the last matters.
                let hidden =
                    points.iter().take_while(|point| point.1 == bottom || point.1 == top).count();
                let points = &points[hidden.saturating_sub(1)..];
                let ends =
                    points[1..].iter().map(|point| point.0).chain([line.end.clamp(first, last)]);
                let corners = points
                    .iter()
                    .zip(ends)
                    .flat_map(|(&(time, value), end)| [(time, value), (end, value)]);
                let corners = corners.skip(usize::from(hidden > 0));
                chart.draw_series(LineSeries::new(corners, colour(*style).stroke_width(2)))?;
                let mark = |&point| EmptyElement::at(point) + mark(*style);
                chart.draw_series(points.last().map(mark))?;
            }
        }
        Ok(())
    })
}

/// A dot for each pair of efforts, about the diagonal. One that is flagged as cut short is hollow.
pub fn scatter(
    dots: &[([f64; 2], bool)],
    effort: Effort,
    names: [&str; 2],
    style: usize,
) -> Result<String> {
    let (first, last) = log_range(effort, dots.iter().flat_map(|dot| dot.0));
    let cell = |amount: f64| (CELLS * (amount / first).log(last / first)) as u32;
    let mut taken = HashSet::new();
    let dots = dots.iter().filter(|(at, is_cut)| taken.insert((at.map(cell), *is_cut)));
    with_legend((340, 320), &[], |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .x_label_area_size(42)
            .y_label_area_size(70)
            .build_cartesian_2d((first..last).log_scale(), (first..last).log_scale())?;
        let label = |&amount: &f64| round_label(effort.print(amount));
        let [x, y] = names.map(|name| format!("{}: {}", printable(name), effort.name()));
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.1)).label_style(FONT);
        mesh.x_desc(x).x_labels(5).x_label_formatter(&label);
        mesh.y_desc(y).y_labels(5).y_label_formatter(&label).draw()?;
        chart.draw_series(LineSeries::new([(first, first), (last, last)], BLACK.mix(0.5)))?;
        chart.draw_series(dots.map(|&([x, y], is_cut)| {
            let paint = colour(style).mix(0.7);
            Circle::new((x, y), 3, if is_cut { paint.stroke_width(1) } else { paint.filled() })
        }))?;
        Ok(())
    })
}

/// Horizontal bars on a log scale, in groups, with a style for each kind.
pub fn bars(bars: &[Bar], label: &str) -> Result<String> {
    let mut legend: Vec<(&str, usize)> = Vec::new();
    // Each bar's row from the top, with a blank row between groups.
    let mut rows = Vec::new();
    for (index, bar) in bars.iter().enumerate() {
        if legend.iter().all(|entry| entry.0 != bar.kind) {
            legend.push((bar.kind, legend.len()));
        }
        let starts_group = index == 0 || bars[index - 1].group != bar.group;
        rows.push((
            rows.last().map_or(0.0, |row: &(f64, bool)| row.0)
                + if starts_group { 1.6 } else { 1.0 },
            starts_group,
        ));
    }
    let height = rows.last().map_or(0.0, |row| row.0) + 1.0;
    let names = 16 + text_width(bars.iter().map(|bar| bar.group));
    let most = extent(bars.iter().map(|bar| bar.value)).1;
    with_legend((PLOT_WIDTH + 100 + names, 62 + (height * 16.0) as u32), &legend, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(10)
            .margin_left(names)
            .x_label_area_size(42)
            .build_cartesian_2d((1.0..10.0 * most.max(1.0)).log_scale(), -height..-0.6)?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.1))
            .label_style(FONT)
            .x_desc(label)
            .x_label_formatter(&|&count| round_label(units::count(count)))
            .draw()?;
        for (bar, (row, starts_group)) in bars.iter().zip(rows) {
            let style = legend.iter().take_while(|entry| entry.0 != bar.kind).count();
            let end = bar.value.max(1.0);
            let text = |text, x, side| {
                Text::new(text, (x, 0), TextStyle::from(FONT).pos(Pos::new(side, VPos::Center)))
            };
            chart.draw_series([Rectangle::new(
                [(1.0, -row - 0.4), (end, -row + 0.4)],
                colour(style).filled(),
            )])?;
            chart.draw_series([EmptyElement::at((end, -row))
                + mark(style)
                + text(units::count(bar.value), 10, HPos::Left)])?;
            if starts_group {
                chart.draw_series([
                    EmptyElement::at((1.0, -row)) + text(printable(bar.group), -8, HPos::Right)
                ])?;
            }
        }
        Ok(())
    })
}
