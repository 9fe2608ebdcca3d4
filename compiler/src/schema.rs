//! The spec format as JSON Schema, for editors, from the tables that the parser reads by.

use serde_json::{Map, Value, json};

use crate::source::GeneratedFile;
use crate::syntax::grammar::{self, Block, Holds};

/// spec.schema.json and library.schema.json.
#[must_use]
pub fn schemas() -> [GeneratedFile; 2] {
    [&grammar::SPEC, &grammar::LIBRARY].map(|root| {
        let mut definitions = Definitions::default();
        let formula = Holds::Either(&[
            Holds::Scalar,
            Holds::ListOf(&Holds::Block(&grammar::CASE)),
            Holds::Block(&grammar::FORMULA),
        ]);
        for (id, holds) in [
            ("formula", formula),
            (
                "type_or_declaration",
                Holds::Either(&[grammar::TYPE, Holds::Block(&grammar::DECLARATION)]),
            ),
        ] {
            let schema = definitions.schema(holds);
            definitions.0.insert(id.to_owned(), schema);
        }
        let mut schema = definitions.object(root);
        schema.insert("$schema".to_owned(), json!("http://json-schema.org/draft-07/schema#"));
        schema.insert("title".to_owned(), json!(format!("Rulemint: {}", root.what)));
        schema.insert("definitions".to_owned(), definitions.0.into());
        GeneratedFile {
            name: format!("{}.schema.json", root.id),
            text: format!("{:#}\n", Value::from(schema)),
        }
    })
}

#[derive(Default)]
struct Definitions(Map<String, Value>);

impl Definitions {
    fn schema(&mut self, holds: Holds) -> Value {
        let reference = |id: &str| json!({"$ref": format!("#/definitions/{id}")});
        match holds {
            Holds::Scalar => json!({"type": ["string", "number", "boolean", "null"]}),
            Holds::Anything => json!({}),
            Holds::Flag => json!({"type": "boolean"}),
            Holds::OneOf(words) => json!({"enum": words}),
            Holds::ListOf(item) => json!({"type": "array", "items": self.schema(*item)}),
            Holds::Named(entry) => {
                json!({"type": ["object", "null"], "additionalProperties": self.schema(*entry)})
            }
            Holds::Either(options) => {
                json!({"anyOf": Value::from_iter(options.iter().map(|option| self.schema(*option)))})
            }
            Holds::Formula => reference("formula"),
            Holds::Declaration => reference("type_or_declaration"),
            Holds::Block(block) => {
                let object = self.object(block);
                self.0.insert(block.id.to_owned(), object.into());
                reference(block.id)
            }
        }
    }

    fn object(&mut self, block: &Block) -> Map<String, Value> {
        // Draft 7 ignores what stands beside `$ref`.
        let properties = block.keys.iter().map(|key| {
            (key.name, json!({"description": key.doc, "allOf": [self.schema(key.holds)]}))
        });
        let kind =
            if block.required.is_empty() { json!(["object", "null"]) } else { json!("object") };
        let members = [
            ("type", kind),
            ("properties", Value::from_iter(properties)),
            ("required", json!(block.required)),
            ("additionalProperties", json!(false)),
        ];
        members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }
}
