package dev.loadproof.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.HttpStatus;

/** Reads request bodies, up to a size that still fits into an event. */
public final class Bodies {
    static final int LARGEST = 256 * 1024;
    static final String TOO_LARGE = "The body is larger than 256 KB. Name a folder or a glob instead of many files.";

    private Bodies() {}

    public static String text(InputStream body) throws IOException {
        byte[] bytes = body.readNBytes(LARGEST + 1);
        if (bytes.length > LARGEST) {
            throw Problems.refusal(HttpStatus.CONTENT_TOO_LARGE, TOO_LARGE);
        }
        return new String(bytes, UTF_8);
    }
}
