package dev.loadproof.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** What some suites need beyond a JDK. Without it they skip and say so; in CI they fail. */
public final class Needs {
    public static final Path ROOT =
            Path.of(System.getProperty("loadproof.root", "..")).toAbsolutePath().normalize();

    private Needs() {}

    public static void require(boolean isThere, String what) {
        if (!isThere && System.getenv("CI") != null) {
            throw new AssertionError("CI must provide " + what);
        }
        if (!isThere) {
            System.err.println("SKIPPED for want of " + what);
        }
        Assumptions.assumeTrue(isThere, "needs " + what);
    }

    public static Path sharedData() {
        Path data = ROOT.resolveSibling("shared").resolve("data");
        require(Files.isDirectory(data), "the public data sets in ../shared/data");
        return data;
    }

    public static String pythonWithConfluentKafka() throws InterruptedException {
        String python = System.getenv().getOrDefault("LOADPROOF_TEST_PYTHON", "python3");
        boolean works;
        try {
            works = new ProcessBuilder(python, "-c", "import confluent_kafka.schema_registry.avro")
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException e) {
            works = false;
        }
        require(works, "a Python with cli/src/test/python/requirements.txt installed (LOADPROOF_TEST_PYTHON)");
        return python;
    }
}
