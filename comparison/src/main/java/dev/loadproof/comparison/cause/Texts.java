package dev.loadproof.comparison.cause;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what was done to a text. */
final class Texts {

    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");
    private static final Pattern NON_ASCII = Pattern.compile("[?\\x1a\\P{ASCII}]+");
    private static final String STAND_INS = "?\u001a\ufffd";

    private Texts() {}

    /** For a change to or from NULL. */
    static void findNull(@Nullable String source, @Nullable String target, Consumer<ChangePattern> found) {
        if (target == null) {
            found.accept(TextChange.LOST);
        }
        if ("".equals(source) || "".equals(target)) {
            found.accept(target == null ? TextChange.EMPTY_BECAME_NULL : TextChange.NULL_BECAME_EMPTY);
            found.accept(TextChange.NULL_AND_EMPTY_EXCHANGED);
        }
    }

    static void find(String source, String target, Consumer<ChangePattern> found) {
        findWhitespace(source, target, found);
        if (source.equalsIgnoreCase(target) || source.toUpperCase(Locale.ROOT).equals(target)) {
            found.accept(TextChange.ANY_CASE);
            if (target.codePoints().allMatch(letter -> Character.toUpperCase(letter) == letter)) {
                found.accept(TextChange.UPPER_CASED);
            } else if (target.codePoints().noneMatch(Character::isUpperCase)) {
                found.accept(TextChange.LOWER_CASED);
            }
        }
        if (withoutZeros(source).equals(withoutZeros(target))) {
            found.accept(TextChange.ANY_ZEROS);
            found.accept(source.length() > target.length() ? TextChange.ZEROS_DROPPED : TextChange.ZEROS_ADDED);
        }
        if (!isAscii(source)) {
            encoding(source, target).ifPresent(pattern -> {
                found.accept(pattern);
                found.accept(TextChange.ANY_ENCODING);
            });
        }
    }

    private static void findWhitespace(String source, String target, Consumer<ChangePattern> found) {
        int inSource = skipBlanks(source, 0);
        int inTarget = skipBlanks(target, 0);
        while (inSource < source.length()
                && inTarget < target.length()
                && source.charAt(inSource) == target.charAt(inTarget)) {
            inSource = skipBlanks(source, inSource + 1);
            inTarget = skipBlanks(target, inTarget + 1);
        }
        if (inSource < source.length() || inTarget < target.length()) {
            return;
        }
        found.accept(TextChange.ANY_WHITESPACE);
        if (trim(source).equals(trim(target))) {
            found.accept(TextChange.OUTER_WHITESPACE);
            if (target.startsWith(source) || source.startsWith(target)) {
                found.accept(
                        target.length() > source.length()
                                ? TextChange.TRAILING_WHITESPACE_ADDED
                                : TextChange.TRAILING_WHITESPACE_REMOVED);
            }
        }
    }

    private static int skipBlanks(String text, int from) {
        int at = from;
        while (at < text.length() && isBlank(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isBlank(char character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || character == '\u200b'
                || character == '\ufeff';
    }

    private static String trim(String text) {
        int start = skipBlanks(text, 0);
        int end = text.length();
        while (end > start && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    /** Keeps the last character, so that 0 and '' stay different. */
    private static String withoutZeros(String text) {
        int start = 0;
        while (start < text.length() - 1 && text.charAt(start) == '0') {
            start++;
        }
        return text.substring(start);
    }

    private static Optional<TextChange> encoding(String source, String target) {
        if (isMisreading(source, target)) {
            return Optional.of(TextChange.MISREAD);
        }
        if (isMisreading(target, source)) {
            return Optional.of(TextChange.SOURCE_MISREAD);
        }
        String decomposed = Normalizer.normalize(source, Normalizer.Form.NFD);
        if (decomposed.equals(Normalizer.normalize(target, Normalizer.Form.NFD))) {
            return Optional.of(TextChange.RECOMPOSED);
        }
        if (ACCENTS.matcher(decomposed).replaceAll("").equals(target)) {
            return Optional.of(TextChange.ACCENTS_DROPPED);
        }
        boolean hasNothingNew = target.codePoints()
                .allMatch(point -> point < 128 || STAND_INS.indexOf(point) >= 0 || source.indexOf(point) >= 0);
        boolean isMarked = target.codePoints().anyMatch(point -> STAND_INS.indexOf(point) >= 0);
        boolean isLost = hasNothingNew
                && (isMarked || (isAscii(target) && !target.isEmpty()))
                && NON_ASCII
                        .matcher(source)
                        .replaceAll("")
                        .equals(NON_ASCII.matcher(target).replaceAll(""));
        return isLost ? Optional.of(TextChange.NON_ASCII_LOST) : Optional.empty();
    }

    /** Text that has passed through two careless tools is garbled twice. */
    private static boolean isMisreading(String right, String wrong) {
        return Stream.of(StandardCharsets.ISO_8859_1, WINDOWS_1252).anyMatch(charset -> {
            String once = new String(right.getBytes(UTF_8), charset);
            return once.equals(wrong) || new String(once.getBytes(UTF_8), charset).equals(wrong);
        });
    }

    static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= 128) {
                return false;
            }
        }
        return true;
    }
}
