package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A text file, whatever its compression and encoding, as bytes of UTF-8.
 *
 * @param isDeclared whether an option or the first bytes of the file gave the encoding
 */
record FileText(Path file, boolean gzipped, Charset encoding, boolean isDeclared) {
    private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

    private static final int BUFFER = 1 << 16;

    /** How zip, old Excel, zstd, xz, bzip2, LZ4 and 7z files start. */
    private static final Pattern PACKED =
            Pattern.compile("504b0304|d0cf11e0|28b52ffd|fd377a58|425a6839|04224d18|377abcaf");

    static FileText of(Path file, @Nullable Charset given) {
        boolean gzipped = firstBytesInHex(file, false).startsWith("1f8b");
        String start = firstBytesInHex(file, gzipped);
        if (PACKED.matcher(start).matches()) {
            throw LoadproofException.invalid(
                    FoundPath.nameOf(file) + " is a spreadsheet or an archive, not text. Save or unpack it as CSV.");
        }
        Charset marked = markedEncoding(start);
        // Plain UTF-16 leaves the byte order open.
        Charset known = given == null || (given.equals(StandardCharsets.UTF_16) && marked != null) ? marked : given;
        return new FileText(file, gzipped, requireNonNullElse(known, UTF_8), known != null);
    }

    /** By the byte-order mark, or by the zero bytes that UTF-16 gives to Latin letters. */
    private static @Nullable Charset markedEncoding(String start) {
        if (start.matches("fffe0000.*|0000feff.*")) {
            return Charset.forName("UTF-32");
        } else if (start.matches("fffe.*|((?!00)..00){2}")) {
            return StandardCharsets.UTF_16LE;
        } else if (start.matches("feff.*|(00(?!00)..){2}")) {
            return StandardCharsets.UTF_16BE;
        }
        return start.startsWith("efbbbf") ? UTF_8 : null;
    }

    private static String firstBytesInHex(Path file, boolean gzipped) {
        try (InputStream bytes = unpacked(file, gzipped)) {
            return HexFormat.of().formatHex(bytes.readNBytes(4));
        } catch (IOException e) {
            throw FileSet.unreadable(file, e);
        }
    }

    /** The JDK's gzip takes a damaged later member for the end of the file. */
    private static InputStream unpacked(Path file, boolean gzipped) throws IOException {
        InputStream bytes = Files.newInputStream(file);
        try {
            return gzipped
                    ? GzipCompressorInputStream.builder()
                            .setInputStream(new BufferedInputStream(bytes, BUFFER))
                            .setDecompressConcatenated(true)
                            .get()
                    : bytes;
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    String name() {
        return FoundPath.nameOf(file);
    }

    FileText assumingWindows1252() {
        return new FileText(file, gzipped, WINDOWS_1252, false);
    }

    /** An encoding other than UTF-8 that nothing declared. */
    Optional<Charset> assumedEncoding() {
        return Optional.of(encoding).filter(assumed -> !isDeclared && !assumed.equals(UTF_8));
    }

    /** Without a byte-order mark. A file that claims to be UTF-8 is passed on unchecked. */
    InputStream open() throws IOException {
        InputStream stored = unpacked(file, gzipped);
        InputStream utf8 = encoding.equals(UTF_8)
                ? stored
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(stored, encoding.newDecoder()))
                        .setCharset(UTF_8)
                        .get();
        return BOMInputStream.builder().setInputStream(utf8).get();
    }

    /** The first bytes, for telling a format or a layout. */
    String start(int bytes) {
        try (InputStream text = open()) {
            return new String(text.readNBytes(bytes), UTF_8);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    LoadproofException unreadable(IOException cause) {
        return cause instanceof CharacterCodingException
                ? LoadproofException.invalid(
                        name() + " is not text in " + encoding + ". Name its encoding with --encoding.", cause)
                : FileSet.unreadable(file, cause);
    }
}
