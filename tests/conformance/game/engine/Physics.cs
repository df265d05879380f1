namespace UnityEngine
{
    public class Rigidbody : Component { }
}
