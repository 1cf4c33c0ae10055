package dev.loadproof.report.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.loadproof.configuration.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScheduledTasksTest {
    @Test
    void startsItsTasksAnewOnlyWhenTheRulesHaveChanged(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("loadproof.yml"), "alerts: []");
        Config config = Config.read(file, List.of());
        BlockingQueue<Integer> receiversSeen = new LinkedBlockingQueue<>();
        ScheduledTasks tasks = new ScheduledTasks(config, () -> {
            int receivers = config.alerts().size();
            return List.of(
                    new ScheduledTasks.Task("Counting", Duration.ofHours(1), () -> receiversSeen.add(receivers)));
        });
        tasks.start();
        try {
            assertThat(next(receiversSeen)).isZero();
            Instant first = config.readAt();
            Files.writeString(file, "alerts: []  # a comment");
            config.reload();
            assertThat(config.readAt()).isEqualTo(first);

            Files.writeString(file, "alerts: [{type: webhook, url: 'http://127.0.0.1:1/unused'}]");
            config.reload();
            assertThat(next(receiversSeen)).isEqualTo(1);
        } finally {
            tasks.stop();
        }
    }

    private static Integer next(BlockingQueue<Integer> queue) {
        return assertDoesNotThrow(() -> queue.poll(1, TimeUnit.MINUTES));
    }
}
