namespace UnityEngine
{
    public partial struct Mathf
    {
        public static float PerlinNoise(float x, float y) => 0.5f;
    }
}
