package rigbay.system.swap;

import java.io.IOException;

/** Versions of the shipped masks plugin in which {@link BrokenMask} has the place of CUDA's. */
public final class BrokenMasks {
  private BrokenMasks() {}

  public static PluginJar jar(String version, String failingMethod) throws IOException {
    return PluginJar.like("tags-masks", version)
        .type(BrokenMask.class)
        .file(
            "OSGI-INF/rigbay.tags.masks.CudaDev.xml",
            """
              <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.3.0" name="broken">
                <property name="failing" value="%s"/>
                <service><provide interface="rigbay.spi.TagResolver"/></service>
                <implementation class="%s"/>
              </scr:component>
              """
                .formatted(failingMethod, BrokenMask.class.getName()));
  }
}
