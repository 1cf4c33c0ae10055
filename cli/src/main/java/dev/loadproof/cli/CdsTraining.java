package dev.loadproof.cli;

import dev.loadproof.config.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Runs the common commands on data of its own, so that the launcher can archive the classes that they load. */
final class CdsTraining {
    private static final String DRIVER_CLASSES =
            "org/postgresql/((core|core/v3|jdbc|util|hostchooser)/)?[\\w$]+\\.class";

    private CdsTraining() {}

    public static void main(String[] args) throws Exception {
        Main.prepareProcess(List.of());
        Path folder = Files.createTempDirectory("loadproof-rehearsal");
        try {
            trainIn(folder);
        } finally {
            org.springframework.util.FileSystemUtils.deleteRecursively(folder);
        }
        loadPostgresDriver();
        System.exit(0);
    }

    private static void trainIn(Path folder) throws IOException {
        Path config = Files.writeString(
                folder.resolve("loadproof.yml"),
                "connections: {wh: {url: " + Json.write("jdbc:duckdb:" + folder.resolve("wh.duckdb")) + "}}");
        Path before = Files.writeString(
                folder.resolve("a.csv"), "id,day,amount,name\n1,2026-01-01,1.25,a\n2,2026-01-02,2.5,b\n");
        Path after = Files.writeString(
                folder.resolve("b.csv"), "id,day,amount,name\n1,2026-01-01,1.35,a\n3,2026-01-02,2.5,b\n");
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        for (List<String> command : List.of(
                List.of("load", "copy", "wh:a.t", before.toString()),
                List.of("load", "copy", "wh:b.t", after.toString(), "--format", "json"),
                List.of("compare", "wh:a.t", "wh:b.t"),
                List.of("compare", "wh:a.*", "wh:b.*", "--format", "json", "--strategy", "portable", "--key", "id"),
                List.of("compare", before.toString(), "wh:a.t", "--strategy", "streamed"))) {
            Main.run(
                    Stream.concat(command.stream(), Stream.of("--config", config.toString(), "--server", ""))
                            .toArray(String[]::new),
                    nowhere,
                    nowhere);
        }
    }

    /** There is no server to train with. */
    private static void loadPostgresDriver() throws Exception {
        Class<?> driver = Class.forName("org.postgresql.Driver");
        try (JarFile jar = new JarFile(Path.of(driver.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toFile())) {
            for (String name : jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.matches(DRIVER_CLASSES))
                    .toList()) {
                Class.forName(name.replace(".class", "").replace('/', '.'), false, driver.getClassLoader());
            }
        }
    }
}
