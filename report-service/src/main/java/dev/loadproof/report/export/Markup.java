package dev.loadproof.report.export;

import java.util.regex.Pattern;

/** Users' text as text in HTML, XML and Markdown. */
final class Markup {
    /** XML has no way to write these, not even as references. */
    private static final Pattern NOT_CHARACTERS = Pattern.compile("[\\p{Cs}\\x{FFFE}\\x{FFFF}]");

    private static final Pattern MARKDOWN_SYNTAX =
            Pattern.compile("[\\\\`*\\[\\]|~$#]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})|:(?=//)|(?<=www)\\.");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_.:@*-]+");

    private Markup() {}

    /** For an element's content or a double-quoted attribute. */
    static String html(String text) {
        return withoutTags(text).replace("\"", "&quot;");
    }

    static String markdown(String text) {
        return MARKDOWN_SYNTAX.matcher(withoutTags(text)).replaceAll("\\\\$0");
    }

    static String markdownName(String name) {
        return PLAIN_NAME.matcher(name).matches() ? "`" + name + "`" : markdown(name);
    }

    /** Without the characters that XML cannot hold or a reader cannot see. */
    static String printable(String text) {
        return NOT_CHARACTERS.matcher(Terminal.visible(text)).replaceAll("\uFFFD");
    }

    private static String withoutTags(String text) {
        return printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
