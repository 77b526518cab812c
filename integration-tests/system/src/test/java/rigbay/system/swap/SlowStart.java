package rigbay.system.swap;

import java.util.Map;

/**
 * A component that holds up its bundle's later components, for longer than a pause in an update.
 */
public final class SlowStart {
  static final String XML =
      """
      <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="slow" immediate="true">
        <implementation class="rigbay.system.swap.SlowStart"/>
      </scr:component>
      """;

  void activate(Map<String, Object> properties) throws InterruptedException {
    Thread.sleep(3000);
    if (properties.containsKey("fails")) {
      throw new IllegalStateException("the wick is wet");
    }
  }
}
