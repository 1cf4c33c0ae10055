package dev.loadproof.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.loadproof.config.LoadproofException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A text file, whatever its compression and encoding, as bytes of UTF-8.
 *
 * @param isCertain whether an option or a byte-order mark gave the encoding
 */
record FileText(Path file, boolean gzipped, Charset encoding, boolean isCertain) {
    static final Charset WINDOWS_1252 = Charset.forName("windows-1252");
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final int BUFFER = 1 << 16;

    static FileText of(Path file, @Nullable Charset given) {
        boolean gzipped = startOf(file, false).startsWith("1f8b");
        String start = startOf(file, gzipped);
        if (start.startsWith("504b0304") || start.startsWith("d0cf11e0")) {
            throw LoadproofException.invalid(
                    file.getFileName() + " is a spreadsheet or an archive, not text. Save or unpack it as CSV.");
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

    private static String startOf(Path file, boolean gzipped) {
        try (InputStream bytes = unpacked(file, gzipped)) {
            return HexFormat.of().formatHex(bytes.readNBytes(4));
        } catch (IOException e) {
            throw FileSet.unreadable(file, e);
        }
    }

    private static InputStream unpacked(Path file, boolean gzipped) throws IOException {
        InputStream bytes = Files.newInputStream(file);
        try {
            return gzipped ? new GZIPInputStream(bytes, BUFFER) : bytes;
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    String name() {
        return String.valueOf(file.getFileName());
    }

    FileText in(Charset other) {
        return new FileText(file, gzipped, other, true);
    }

    /** Without a byte-order mark. A file that claims to be UTF-8 is passed on unchecked. */
    InputStream open() throws IOException {
        InputStream stored = unpacked(file, gzipped);
        InputStream bytes = new BufferedInputStream(
                encoding.equals(UTF_8) ? stored : new Transcoded(new InputStreamReader(stored, encoding.newDecoder())));
        try {
            bytes.mark(BYTE_ORDER_MARK.length);
            if (!Arrays.equals(bytes.readNBytes(BYTE_ORDER_MARK.length), BYTE_ORDER_MARK)) {
                bytes.reset();
            }
            return bytes;
        } catch (IOException e) {
            bytes.close();
            throw e;
        }
    }

    LoadproofException unreadable(IOException cause) {
        return cause instanceof CharacterCodingException
                ? LoadproofException.invalid(
                        name() + " is not text in " + encoding + ". Name its encoding with --encoding.", cause)
                : FileSet.unreadable(file, cause);
    }

    private static final class Transcoded extends InputStream {
        private final Reader text;
        private final char[] characters = new char[BUFFER + 1];
        private InputStream pending = InputStream.nullInputStream();

        Transcoded(Reader text) {
            this.text = text;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            if (pending.available() == 0) {
                int count = text.read(characters, 0, BUFFER);
                if (count < 0) {
                    return -1;
                }
                if (Character.isHighSurrogate(characters[count - 1])) {
                    count += Math.max(0, text.read(characters, count, 1));
                }
                pending = new ByteArrayInputStream(new String(characters, 0, count).getBytes(UTF_8));
            }
            return pending.read(into, offset, length);
        }

        @Override
        public void close() throws IOException {
            text.close();
        }
    }
}
