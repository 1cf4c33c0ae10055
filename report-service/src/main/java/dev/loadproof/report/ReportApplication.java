package dev.loadproof.report;

import dev.loadproof.configuration.Config;
import dev.loadproof.platform.PlatformConfiguration;
import dev.loadproof.platform.Services;
import dev.loadproof.platform.kafka.Subscription;
import dev.loadproof.platform.work.Received;
import dev.loadproof.report.operations.OperationsConfiguration;
import dev.loadproof.report.repair.RepairRoutes;
import dev.loadproof.report.run.ReportController;
import dev.loadproof.report.run.RunAccess;
import dev.loadproof.report.run.Runs;
import dev.loadproof.report.store.Controls;
import dev.loadproof.report.store.Recorder;
import dev.loadproof.report.store.Reports;
import dev.loadproof.report.store.Store;
import dev.loadproof.report.web.WebConfiguration;
import java.nio.file.Path;
import org.apache.avro.specific.SpecificRecord;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The report service. */
@SpringBootConfiguration(proxyBeanMethods = false)
@Import({
    PlatformConfiguration.class,
    ReportController.class,
    RunAccess.class,
    Runs.class,
    Recorder.class,
    Controls.class,
    OperationsConfiguration.class,
    RepairRoutes.class,
    WebConfiguration.class
})
public class ReportApplication {
    public static final int DEFAULT_PORT = 8080;
    public static final String DEFAULT_DATA_FOLDER = ".loadproof";

    public static void main(String[] args) {
        Services.main(ReportApplication.class, DEFAULT_PORT, args);
    }

    @Bean
    @ConditionalOnMissingBean
    Store store(Config config) {
        return Store.open(config, Path.of(DEFAULT_DATA_FOLDER));
    }

    @Bean
    Reports reports(Store store) {
        return new Reports(store);
    }

    @Bean
    Subscription reporting(Recorder recorder) {
        return Subscription.shared("report", batch -> recorder.record(Received.all(SpecificRecord.class, batch)));
    }
}
