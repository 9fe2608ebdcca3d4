//! A sheet of an xlsx workbook. Its cells have types, so only a text cell can be in doubt.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::sync::{Arc, mpsc};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::super::{
    BLOCK_BYTES, BLOCK_RECORDS, Block, Cells, Mapping, Record, Scratch, Source, quoted, unpack,
};
use super::columns::listed;
use super::header::{self, Wanted};
use super::{Layout, Row, is_blank};
use crate::limits;
use crate::numeric::write_float;

/// How many rows are looked at for the header and the spelling of numbers and dates.
const SAMPLE_ROWS: usize = 2000;
const MOST_COLUMNS: usize = 16_384;
const SAMPLE_BYTES: usize = 4 << 20;

type Workbook = Xlsx<BufReader<File>>;

#[derive(Clone, Default)]
struct SheetRow {
    line: u64,
    cells: Cells,
    /// The columns that have a number with a fraction.
    fractions: Vec<usize>,
}

impl SheetRow {
    /// A number says nothing of how the texts beside it are spelt.
    fn into_texts(mut self) -> Cells {
        self.fractions.iter().for_each(|column| self.cells.replace(*column, ""));
        self.cells
    }
}

/// The rows of the sheet that the options name, or else of the only one that has the tool's
/// columns.
pub fn workbook(name: &str, file: File, mapping: &Arc<Mapping>) -> io::Result<Source> {
    check_unpacked_size(&file)?;
    let mut workbook: Workbook = Xlsx::new(BufReader::new(file)).map_err(unusable)?;
    let (wanted, mut tried) = (Wanted::new(mapping), Vec::new());
    let sheets = sheets_to_try(&workbook, mapping.options.sheet.as_deref())?;
    for sheet in &sheets {
        let (mut sample, mut bytes) = (Vec::new(), 0);
        each_row(&mut workbook, sheet, &|_| true, |row| {
            bytes += row.cells.text.len();
            sample.push(row);
            sample.len() < SAMPLE_ROWS && bytes < SAMPLE_BYTES
        })?;
        let Some((place, likeness)) = wanted.header_among(sample.iter().map(|row| &row.cells))
        else {
            continue;
        };
        let mut rows = sample.into_iter().skip(place);
        let SheetRow { line, cells: names, .. } = rows.next().unwrap_or_default();
        let rows: Vec<_> = rows.map(SheetRow::into_texts).collect();
        tried.push((
            likeness,
            sheet.clone(),
            (place, line),
            Layout::new(header::names_in(&names), &rows, None, mapping),
        ));
    }
    let fitting: Vec<_> = tried
        .iter()
        .filter(|(.., layout)| layout.is_ok())
        .map(|(_, sheet, ..)| sheet.as_str())
        .collect();
    if let [first, _, ..] = fitting.as_slice() {
        let advice = format!("name one, as in --sheet {}", quoted(first));
        return Err(io::Error::other(format!(
            "the sheets {} each have the tool's columns: {advice}",
            listed(&fitting)
        )));
    }
    let best = tried
        .into_iter()
        .min_by_key(|(likeness, .., layout)| std::cmp::Reverse((layout.is_ok(), *likeness)));
    let (_, sheet, (place, header_line), layout) =
        best.ok_or_else(|| io::Error::other("it is empty, and a table has at least a header"))?;
    let layout =
        Arc::new(layout.map_err(|error| super::super::named(&format!("sheet {sheet}"), error))?);
    let which = (sheets.len() > 1).then(|| format!("only the sheet {sheet} is read"));
    let notes = layout.binding.notes(which.into_iter().chain(header::note_on(place, header_line)));
    let rows = workbook
        .worksheet_cells_reader(&sheet)
        .ok()
        .map(|cells| (u64::from(cells.dimensions().end.0) + 1).saturating_sub(header_line));

    // The reader of cells borrows the workbook, so a thread of its own holds both.
    let (sender, blocks) = mpsc::sync_channel(4);
    std::thread::Builder::new().spawn(move || {
        let (mut block, mut bytes) = (Vec::new(), 0);
        let send = |rows: Vec<SheetRow>| sender.send(Ok(Rows(rows, Arc::clone(&layout)))).is_ok();
        let read = each_row(
            &mut workbook,
            &sheet,
            &|column| layout.binding.input_kind(column).is_some(),
            |row| {
                bytes = row.cells.text.len() + if block.is_empty() { 0 } else { bytes };
                block.extend((row.line > header_line).then_some(row));
                block.len() < BLOCK_RECORDS && bytes < BLOCK_BYTES
                    || send(std::mem::take(&mut block))
            },
        );
        let _nobody_listens = send(block)
            && sender.send(read.map(|()| Rows(Vec::new(), Arc::clone(&layout)))).is_ok();
    })?;
    Ok(Source { notes, rows, ..Source::new(name, blocks.into_iter()) })
}

fn unusable(cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("it is a zip file, but not a usable xlsx workbook: {cause}"))
}

/// The sizes that the file states give a quick refusal. They may be false, so each part is also
/// unpacked that far.
fn check_unpacked_size(file: &File) -> io::Result<()> {
    let (packed, mut unpacked) = (file.metadata()?.len(), 0_u64);
    let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(unusable)?;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unusable)?;
        let stated = part.size();
        unpacked = unpacked.saturating_add(stated);
        unpack::check("it", packed, unpacked, unpack::HELD_ALLOWANCE)?;
        if io::copy(&mut part.take(stated + 1), &mut io::sink()).map_err(unusable)? > stated {
            return Err(unusable("a part is longer than it says"));
        }
    }
    Ok(())
}

fn sheets_to_try(workbook: &Workbook, named: Option<&str>) -> io::Result<Vec<String>> {
    let all = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let Some(named) = named else {
        return Ok(all
            .filter(|sheet| sheet.visible == SheetVisible::Visible)
            .map(|sheet| sheet.name.clone())
            .collect());
    };
    let names: Vec<_> = all.map(|sheet| sheet.name.as_str()).collect();
    let found = names.iter().find(|name| name.trim().to_lowercase() == named.trim().to_lowercase());
    let missing = || {
        io::Error::other(format!("there is no sheet {named}: the sheets are {}", listed(&names)))
    };
    Ok(vec![(*found.ok_or_else(missing)?).to_owned()])
}

/// Gives `take` each row that is not blank, for as long as it returns true.
fn each_row(
    workbook: &mut Workbook,
    sheet: &str,
    is_input: &dyn Fn(usize) -> bool,
    mut take: impl FnMut(SheetRow) -> bool,
) -> io::Result<()> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(io::Error::other)?;
    let mut row = SheetRow::default();
    loop {
        let next = reader.next_cell_with_formula().map_err(io::Error::other)?;
        let line = next.as_ref().map(|cell| u64::from(cell.pos.0) + 1);
        if line != Some(row.line) && !row.cells.iter().all(is_blank) && !take(row.clone()) {
            return Ok(());
        }
        let (Some(cell), Some(line)) = (next, line) else { return Ok(()) };
        let SheetRow { line: last_line, cells, fractions } = &mut row;
        if std::mem::replace(last_line, line) != line {
            cells.clear();
            fractions.clear();
        }
        let column = cell.pos.1 as usize;
        if !(cells.len()..MOST_COLUMNS).contains(&column) {
            return Err(io::Error::other(format!(
                "the cells of row {line} are out of order, or past the last column"
            )));
        }
        // Past the limit the row is refused, whatever else it has.
        if (cell.value != DataRef::Empty || cell.formula.is_some())
            && cells.text.len() <= limits::RECORD_BYTES.get()
        {
            (cells.len()..column).for_each(|_| cells.push(""));
            cells.push_with(|out| {
                write_cell(out, &cell.value, cell.formula.as_deref(), is_input(column))
            });
            let is_number = matches!(cell.value, DataRef::Float(_));
            fractions.extend((is_number && cells.get(column).contains('.')).then_some(column));
        }
    }
}

fn write_cell(out: &mut String, value: &DataRef<'_>, formula: Option<&str>, is_input: bool) {
    match value {
        // A formula that was never worked out must not pass as a blank.
        DataRef::Empty => out.extend(["=", formula.unwrap_or_default()]),
        DataRef::SharedString(text) => out.push_str(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            out.push_str(text)
        }
        DataRef::Float(number) if is_input => write_float(out, *number),
        DataRef::Float(number) => out.push_str(&number.to_string()),
        DataRef::Int(number) => out.push_str(&number.to_string()),
        DataRef::Bool(truth) => out.push_str(&truth.to_string()),
        DataRef::Error(error) => out.push_str(&error.to_string()),
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            out.push_str(&format!("{year:04}-{month:02}-{day:02}"));
            if (hour, minute, second, milli) != (0, 0, 0, 0) {
                out.push_str(
                    format!("T{hour:02}:{minute:02}:{second:02}.{milli:03}")
                        .trim_end_matches(".000"),
                );
            }
        }
    }
}

struct Rows(Vec<SheetRow>, Arc<Layout>);

impl Block for Rows {
    fn each(&self, scratch: &mut Scratch, visit: &mut dyn FnMut(Record<'_>)) {
        for SheetRow { line, cells, fractions } in &self.0 {
            self.1.visit(Row { exact: fractions, ..Row::of(*line, cells) }, None, scratch, visit);
        }
    }
}
