package rigbay.system.swap;

import java.io.IOException;
import rigbay.spi.CallRemedy;
import rigbay.spi.ContextFactory;
import rigbay.system.swap.studio.StudioFactory;
import rigbay.system.swap.studio.StudioGlFactory;
import rigbay.system.swap.studio.StudioRemedy;

/** Versions of a studio's plugin as bundles. */
public final class Studio {
  public static final String NAME = "example.studio";
  static final String POCL = "(platform.name=Portable Computing Language)";

  private Studio() {}

  /** Returns a plugin with no Java, and one quirk of this id for PoCL. */
  static PluginJar quirk(String name, String version, String id, String lines) {
    return PluginJar.of(name, version).file("rigbay.toml", table(id, lines));
  }

  static String table(String id, String lines) {
    return "[rigbay.workarounds.%s]\nmatches = '%s'\n%s\n".formatted(id, POCL, lines);
  }

  /**
   * Returns a version that takes PoCL from the shipped plugin, with a fault of {@link
   * StudioFactory}'s.
   */
  public static PluginJar factory(String version, String fault) throws IOException {
    return factory(version, fault, POCL);
  }

  static PluginJar factory(String version, String fault, String claim) throws IOException {
    String xml =
        property("fault", fault)
            + "<reference name='d' field='drivers' interface='rigbay.spi.OpenClDrivers'/>";
    return claiming(
        component(version, StudioFactory.class, ContextFactory.class, xml), "opencl", claim);
  }

  static PluginJar glFactory(String version, String claim) throws IOException {
    return claiming(
        component(version, StudioGlFactory.class, ContextFactory.class, ""), "opengl", claim);
  }

  static PluginJar remedy(String version, String function, String deed) throws IOException {
    return component(
        version,
        StudioRemedy.class,
        CallRemedy.class,
        property("function", function) + property("deed", deed));
  }

  private static PluginJar claiming(PluginJar jar, String api, String filter) {
    return jar.header(
        "Provide-Capability",
        "rigbay.claim;api=%s;priority=10;matches=\"%s\"".formatted(api, filter));
  }

  private static String property(String name, String value) {
    return "<property name='%s' value='%s'/>".formatted(name, value);
  }

  private static PluginJar component(String version, Class<?> type, Class<?> service, String xml)
      throws IOException {
    return PluginJar.of(NAME, version)
        .header("Import-Package", "rigbay.api,rigbay.api.gl,rigbay.spi")
        .header("Service-Component", "OSGI-INF/studio.xml")
        .type(type)
        .file(
            "OSGI-INF/studio.xml",
            """
              <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="studio">
                <service><provide interface="%s"/></service>
                %s
                <implementation class="%s"/>
              </scr:component>
              """
                .formatted(service.getName(), xml, type.getName()));
  }
}
