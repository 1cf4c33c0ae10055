package dev.loadproof.report.web;

import dev.loadproof.report.estimate.ConfirmedRunsConfiguration;
import dev.loadproof.report.store.RunIndex;
import dev.loadproof.report.store.Trends;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Adds the web report and its routes to the report service. */
@Configuration(proxyBeanMethods = false)
@Import({
    PageController.class,
    BrowseController.class,
    RunListController.class,
    RunIndex.class,
    Trends.class,
    ExportController.class,
    ConfirmedRunsConfiguration.class
})
public class WebConfiguration {}
