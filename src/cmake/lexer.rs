//! Splits CMake source text into commands and their arguments.

pub struct CmakeCommand<'a> {
    /// The command name in lower case.
    pub name: String,
    /// The arguments without enclosing quotes. Variables and escape sequences are not expanded.
    pub args: Vec<&'a str>,
}

enum Token<'a> {
    OpenParenthesis,
    CloseParenthesis,
    /// A command name or an argument.
    Text(&'a str),
    /// Whitespace or a comment.
    Trivia,
}

/// Returns the commands in `text`. Malformed input is tolerated and never causes an error.
pub fn parse_cmake_commands(text: &str) -> Vec<CmakeCommand<'_>> {
    let mut commands: Vec<CmakeCommand> = Vec::new();
    let mut remaining = text;
    let mut command_name = "";
    let mut depth = 0usize;
    while let Some(token) = read_token(&mut remaining) {
        match token {
            Token::OpenParenthesis => {
                if depth == 0 {
                    let name = command_name.to_ascii_lowercase();
                    commands.push(CmakeCommand { name, args: Vec::new() });
                }
                depth += 1;
            }
            Token::CloseParenthesis => depth = depth.saturating_sub(1),
            Token::Text(text) => match commands.last_mut() {
                Some(command) if depth > 0 => command.args.push(text),
                _ => command_name = text,
            },
            Token::Trivia => {}
        }
    }
    commands
}

/// Removes the first token from `remaining` and returns it, or `None` at the end of the input.
fn read_token<'a>(remaining: &mut &'a str) -> Option<Token<'a>> {
    let text = *remaining;
    let (token, length) = match text.chars().next()? {
        '(' => (Token::OpenParenthesis, 1),
        ')' => (Token::CloseParenthesis, 1),
        '#' => (Token::Trivia, measure_comment(text)),
        '"' => {
            let length = measure_quoted_argument(text);
            (Token::Text(text[..length].trim_matches('"')), length)
        }
        first if first.is_whitespace() => (Token::Trivia, first.len_utf8()),
        _ => {
            let length =
                measure_bracket_argument(text).unwrap_or_else(|| measure_unquoted_argument(text));
            (Token::Text(&text[..length]), length)
        }
    };
    *remaining = &text[length..];
    Some(token)
}

/// Returns the byte length of the line comment or bracket comment at the start of `text`.
fn measure_comment(text: &str) -> usize {
    match measure_bracket_argument(&text[1..]) {
        Some(length) => 1 + length,
        None => text.find('\n').unwrap_or(text.len()),
    }
}

/// Returns the byte length of the `[==[ ... ]==]` at the start of `text`, if there is one.
fn measure_bracket_argument(text: &str) -> Option<usize> {
    let after_bracket = text.strip_prefix('[')?;
    let after_equals = after_bracket.trim_start_matches('=');
    if !after_equals.starts_with('[') {
        return None;
    }
    let terminator = format!("]{}]", "=".repeat(after_bracket.len() - after_equals.len()));
    Some(text.find(&terminator).map_or(text.len(), |offset| offset + terminator.len()))
}

/// Returns the byte length of the quoted argument at the start of `text`, including its quotes.
fn measure_quoted_argument(text: &str) -> usize {
    let mut is_escaped = false;
    for (offset, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return offset + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}

fn measure_unquoted_argument(text: &str) -> usize {
    text.find(|character: char| character.is_whitespace() || "()#\"".contains(character))
        .unwrap_or(text.len())
}
