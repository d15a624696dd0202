//! Pictures of a table: a scatter for one coordinate, and a heat map for two.
//!
//! Values are binned as they arrive, so a picture takes the same memory for any table.

mod canvas;
mod heat;
mod scatter;

use std::io::Write;
use std::path::{Path, PathBuf};

use canvas::{Area, Axis, Drawn};
use grundy_core::{Basis, Convention, Error, Result, Span, Value};
use grundy_engines::Sink;
use heat::Heat;
use plotters::prelude::{BitMapBackend, IntoDrawingArea, SVGBackend};
use scatter::Scatter;

/// Takes the cells of a table, and then draws them.
pub struct Plot {
    path: PathBuf,
    is_svg: bool,
    title: String,
    convention: Convention,
    chart: Chart,
}

enum Chart {
    Scatter(Scatter),
    Heat(Heat),
}

impl Plot {
    /// Checks what it can before the work begins. `names` and `spans` are the table's coordinates;
    /// one that is held at a single value takes no axis.
    pub fn new(
        path: &Path,
        title: &str,
        names: &[String],
        spans: &[Span],
        convention: Convention,
        outcomes: bool,
    ) -> Result<Self> {
        // The charts take 0 for the one value that loses, which is untrue of suspense numbers.
        let outcomes = outcomes || convention == Convention::Every;
        let extension =
            path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        let is_svg = match extension.as_deref() {
            Some("png") => false,
            Some("svg") => true,
            _ => {
                let error =
                    Error::input(format!("cannot tell what kind of picture {} is", path.display()));
                return Err(error.help("end its name with .png or .svg"));
            }
        };
        if !folder(path).is_dir() {
            let message = format!("cannot write {}: its folder does not exist", path.display());
            return Err(Error::input(message));
        }
        // Every mark is an element of an SVG file, so that gets fewer.
        let detail = if is_svg { 1 } else { 2 };
        let axes = names.iter().zip(spans).map(|(name, span)| Axis::new(name, span));
        let (varying, fixed): (Vec<Axis>, Vec<Axis>) = axes.partition(|axis| axis.count > 1);
        let chart = match (&varying[..], fixed.first()) {
            ([x], _) | ([], Some(x)) => Chart::Scatter(Scatter::new(x.clone(), outcomes, detail)),
            ([x, y], _) => Chart::Heat(Heat::new([x.clone(), y.clone()], outcomes, detail)),
            _ => {
                let error = Error::input("a plot shows one or two coordinates");
                return Err(error.help("hold the others at one value, as in 5..5"));
            }
        };
        let subject = if outcomes { "outcome" } else { convention.quantity() };
        let title = format!(
            "The {subject}s of {title}{}",
            if outcomes { convention.setting() } else { "" }
        );
        Ok(Self { path: path.into(), is_svg, title, convention, chart })
    }

    /// Writes the picture. A file that is already there is replaced whole or not at all.
    pub fn save(&self, basis: &Basis) -> Result<()> {
        let doubt = if matches!(basis, Basis::Conjectured(_)) { " (conjectured)" } else { "" };
        let write = || -> Drawn {
            #[cfg_attr(not(unix), expect(unused_mut))]
            let mut builder = tempfile::Builder::new();
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder.tempfile_in(folder(&self.path))?;
            file.write_all(&self.encode(&format!("{}{doubt}", self.title))?)?;
            file.persist(&self.path).map_err(|failure| failure.error)?;
            Ok(())
        };
        write()
            .map_err(|cause| Error::input(format!("cannot write {}: {cause}", self.path.display())))
    }

    fn encode(&self, title: &str) -> Drawn<Vec<u8>> {
        let size = if matches!(self.chart, Chart::Heat(_)) { heat::SIZE } else { scatter::SIZE };
        if self.is_svg {
            let mut text = String::new();
            self.draw(title, &SVGBackend::with_string(&mut text, size).into_drawing_area())?;
            return Ok(text.into_bytes());
        }
        let mut pixels = vec![0; 3 * (size.0 * size.1) as usize];
        self.draw(title, &BitMapBackend::with_buffer(&mut pixels, size).into_drawing_area())?;
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(bytes)
    }

    fn draw<B: plotters::prelude::DrawingBackend>(&self, title: &str, area: &Area<B>) -> Drawn {
        let picture = match &self.chart {
            Chart::Scatter(scatter) => scatter.picture(),
            Chart::Heat(heat) => heat.picture(),
        };
        picture.draw(title, area).map_err(|cause| cause.to_string().into())
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Sink for Plot {
    fn one(&mut self, value: &Value) -> Result<()> {
        let value = match self.convention {
            Convention::Every => &Value::Unknown(self.convention.outcome(value)),
            _ => value,
        };
        match &mut self.chart {
            Chart::Scatter(scatter) => scatter.push(value),
            Chart::Heat(heat) => heat.push(value),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::IBig;

    use super::*;

    fn plot(path: &Path, spans: &[Span], value: impl Fn(&[IBig]) -> Value) -> Vec<u8> {
        let mut plot = Plot::new(
            path,
            "a <game>",
            &["x".into(), "y".into()],
            spans,
            Convention::Normal,
            false,
        )
        .unwrap();
        Span::cells(spans).for_each(|cell| plot.one(&value(&cell)).unwrap());
        plot.save(&Basis::Computed).unwrap();
        std::fs::read(path).unwrap()
    }

    fn losing_pixels(file: &[u8]) -> usize {
        let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        let losing = [canvas::LOSING.0, canvas::LOSING.1, canvas::LOSING.2];
        pixels.chunks(3).filter(|pixel| **pixel == losing).count()
    }

    #[test]
    fn losing_positions_are_drawn_in_their_colour() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("plot.png");
        for spans in [vec![Span::new(0, 30)], vec![Span::new(0, 30); 2], vec![Span::new(0, 9000)]] {
            let cycle = |least: u8| {
                move |cell: &[IBig]| Value::of(least + u8::try_from(&cell[0] % 3).unwrap())
            };
            assert!(
                losing_pixels(&plot(&path, &spans, cycle(0)))
                    > 300 + losing_pixels(&plot(&path, &spans, cycle(1)))
            );
        }
    }

    #[test]
    fn far_positions_are_labelled_from_the_first() {
        let folder = tempfile::tempdir().unwrap();
        let far = IBig::from(10).pow(30);
        let spans = [Span::new(far.clone(), &far + 40)];
        let file = plot(&folder.path().join("plot.svg"), &spans, |cell| {
            Value::of(cell[0].as_ubig().unwrap() - 3_u8)
        });
        let text = String::from_utf8(file).unwrap();
        assert!(text.contains(&format!("x − {far}")) && text.contains("a &lt;game&gt;"), "{text}");
    }

    #[test]
    fn a_bad_name_or_shape_is_refused_before_the_work() {
        let (names, spans) = (vec!["x".to_string(); 3], vec![Span::new(0, 3); 3]);
        let refusal = |path: &str, count| {
            Plot::new(Path::new(path), "", &names, &spans[..count], Convention::Normal, false)
                .err()
                .unwrap()
                .to_string()
        };
        assert!(refusal("plot.jpg", 1).contains(".png or .svg"));
        assert!(refusal("no/such/plot.png", 1).contains("folder"));
        assert!(refusal("plot.png", 3).contains("one or two"));
    }
}
