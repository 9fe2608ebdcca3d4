//! An xlsx workbook. A number that a spreadsheet would round is written as text, and text is never
//! a formula.

use std::io::{self, Write};

use rust_xlsxwriter::{Format, FormatAlign, Workbook, XlsxError};

use super::{SPREADSHEET_DIGITS, digits_in};
use crate::ValueKind;
use crate::batch::Columns;
use crate::source::Cells;

const SHEET_ROWS: u32 = 1 << 20;
const CELL_CHARACTERS: usize = 32_767;

/// Rows past a sheet's last go on in another.
pub struct Sheets {
    workbook: Workbook,
    columns: Columns,
    sheets: usize,
    row: u32,
}

impl Sheets {
    pub fn new(columns: &Columns) -> Result<Self, XlsxError> {
        let mut sheets =
            Self { workbook: Workbook::new(), columns: columns.clone(), sheets: 0, row: 0 };
        // The default level takes as long as all the rest, for a file that is not much smaller.
        sheets.workbook.set_zip_compression_level(2);
        sheets.start_sheet().map(|()| sheets)
    }

    fn start_sheet(&mut self) -> Result<(), XlsxError> {
        (self.sheets, self.row) = (self.sheets + 1, 1);
        let sheet = self.workbook.add_worksheet_with_constant_memory()?;
        sheet.set_name(if self.sheets == 1 {
            "results".to_owned()
        } else {
            format!("results {}", self.sheets)
        })?;
        sheet.set_freeze_panes(1, 0)?;
        for (column, (name, kind)) in (0..).zip(self.columns.all()) {
            let width = if matches!(name.as_str(), "message" | "execution_hash") {
                66
            } else {
                name.len().clamp(16, 60) + 2
            };
            sheet.set_column_width(column, width as f64)?.write_string_with_format(
                0,
                column,
                name,
                &Format::new().set_bold(),
            )?;
            if let ValueKind::Number { places, .. } = kind {
                // Left to itself, a spreadsheet shows twelve digits or more with an exponent.
                let format = Format::new().set_align(FormatAlign::Right);
                sheet.set_column_format(
                    column,
                    &if *places == 0 { format.set_num_format("0") } else { format },
                )?;
            }
        }
        Ok(())
    }

    pub fn write(&mut self, rows: &Cells) -> Result<(), XlsxError> {
        let width = self.columns.all().len();
        for first in (0..rows.len()).step_by(width) {
            if self.row == SHEET_ROWS {
                self.start_sheet()?;
            }
            let sheet = self.workbook.worksheet_from_index(self.sheets - 1)?;
            for (column, (_, kind)) in (0..).zip(self.columns.all()) {
                let cell = rows.get(first + usize::from(column));
                let is_held = matches!(kind, ValueKind::Number { .. })
                    && digits_in(cell).is_some_and(|digits| digits <= SPREADSHEET_DIGITS);
                match (
                    is_held.then(|| cell.parse::<f64>()),
                    cell.char_indices().nth(CELL_CHARACTERS - 3),
                ) {
                    _ if cell.is_empty() => continue,
                    (Some(Ok(number)), _) => sheet.write_number(self.row, column, number)?,
                    (_, Some((end, _))) => sheet.write_string(
                        self.row,
                        column,
                        format!("{}...", cell.get(..end).unwrap_or_default()),
                    )?,
                    _ => sheet.write_string(self.row, column, cell)?,
                };
            }
            self.row += 1;
        }
        Ok(())
    }

    pub fn save(mut self, out: &mut (impl Write + Send)) -> io::Result<()> {
        self.workbook.save_to_writer(out).map_err(io::Error::other)
    }
}
