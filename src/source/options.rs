//! What a user says about a file, whether on the command line, in a query or from Python.

/// What stands between the whole and the fraction in a table's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// What a user says about a file.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Inputs, each with the column or the path in JSON that holds it.
    pub map: Vec<(String, String)>,
    /// Inputs, each with the value that every record shares.
    pub set: Vec<(String, String)>,
    /// Columns or paths that identify a record.
    pub keep: Vec<String>,
    /// Inputs that the file has as display amounts, each with its token's decimals.
    pub decimals: Vec<(String, usize)>,
    /// The decimal mark in a table's text.
    pub decimal_mark: Option<DecimalMark>,
    /// The layout of a table's dates, as for `strptime`.
    pub date_format: Option<String>,
    /// The offset of a table's times that have none, such as `+01:00`.
    pub utc_offset: Option<String>,
    /// The encoding of a text file that is not Unicode, by its WHATWG label.
    pub encoding: Option<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
}

impl Options {
    /// Adds an option by its name on the command line, without the dashes.
    ///
    /// # Errors
    /// If there is no such option, or the value is not in its form.
    pub fn add(&mut self, name: &str, value: &str) -> Result<(), String> {
        let wrong = |form: &str| format!("--{name} takes {form}, not {}", quoted(value));
        let pair = |form: &str| {
            value
                .split_once('=')
                .map(|(input, rest)| (input.trim().to_owned(), rest.to_owned()))
                .ok_or_else(|| wrong(form))
        };
        match name {
            "map" => self.map.push(pair("INPUT=COLUMN")?),
            "set" => self.set.push(pair("INPUT=VALUE")?),
            "keep" => self.keep.push(value.to_owned()),
            "decimals" => {
                let form = "inputs and their decimals, as in amount,fee=6";
                let (inputs, count) = pair(form)?;
                let count = count.trim().parse().or(Err(wrong(form)))?;
                self.decimals
                    .extend(inputs.split(',').map(|input| (input.trim().to_owned(), count)));
            }
            "decimal-mark" => {
                self.decimal_mark = Some(match value {
                    "point" | "." => DecimalMark::Point,
                    "comma" | "," => DecimalMark::Comma,
                    _ => return Err(wrong("point or comma")),
                });
            }
            "date-format" => self.date_format = Some(value.to_owned()),
            "utc-offset" => self.utc_offset = Some(value.to_owned()),
            "encoding" => self.encoding = Some(value.to_owned()),
            "sheet" => self.sheet = Some(value.to_owned()),
            _ => return Err(format!("there is no option --{name}")),
        }
        Ok(())
    }

    /// Those that can change a result, as they would be typed.
    #[must_use]
    pub fn as_typed(&self) -> String {
        let pairs = [("map", &self.map), ("set", &self.set)].into_iter();
        let pairs = pairs.flat_map(|(name, pairs)| {
            pairs.iter().map(move |(input, value)| (name, format!("{input}={value}")))
        });
        let decimals =
            self.decimals.iter().map(|(input, count)| ("decimals", format!("{input}={count}")));
        let mark = self
            .decimal_mark
            .map(|mark| if mark == DecimalMark::Point { "point" } else { "comma" }.to_owned());
        let single = [
            ("decimal-mark", &mark),
            ("date-format", &self.date_format),
            ("utc-offset", &self.utc_offset),
            ("encoding", &self.encoding),
            ("sheet", &self.sheet),
        ];
        let single = single.into_iter().filter_map(|(name, value)| Some((name, value.clone()?)));
        pairs
            .chain(decimals)
            .chain(single)
            .map(|(name, value)| format!("--{name} {}", quoted(&value)))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// As a shell takes it.
pub fn quoted(text: &str) -> String {
    let is_plain = text
        .chars()
        .all(|character| character.is_ascii_alphanumeric() || "-_./:+=".contains(character));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
