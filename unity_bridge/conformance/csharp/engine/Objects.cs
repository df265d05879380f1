// A headless stand-in for Unity's engine. Signatures match Unity's, so that assemblies built by Unity bind to them.
// It has only members that can behave as Unity's do. Types are partial, so that users can add to them.
using System;
using System.Collections;

namespace UnityEngine
{
    [Flags]
    public enum HideFlags
    {
        None = 0,
        HideInHierarchy = 1,
        HideInInspector = 2,
        DontSaveInEditor = 4,
        NotEditable = 8,
        DontSaveInBuild = 16,
        DontUnloadUnusedAsset = 32,
        DontSave = 52,
        HideAndDontSave = 61,
    }

    public partial class Object
    {
        bool destroyed;

        public string name { get; set; } = "";
        public HideFlags hideFlags { get; set; }

        public static implicit operator bool(Object exists) => !ReferenceEquals(OrNull(exists), null);
        public static bool operator ==(Object x, Object y) => ReferenceEquals(OrNull(x), OrNull(y));
        public static bool operator !=(Object x, Object y) => !(x == y);
        public override bool Equals(object other) => ReferenceEquals(this, other);
        public override int GetHashCode() => base.GetHashCode();
        public override string ToString() => name + " (" + GetType().FullName + ")";

        public static T Instantiate<T>(T original) where T : Object
        {
            if (!original) throw new ArgumentException("The Object you want to instantiate is null.");
            var clone = (T)original.MemberwiseClone();
            clone.name += "(Clone)";
            return clone;
        }

        public static void DestroyImmediate(Object obj) => DestroyImmediate(obj, false);

        public static void DestroyImmediate(Object obj, bool allowDestroyingAssets)
        {
            if (obj) obj.destroyed = true;
        }

        static Object OrNull(Object obj) => ReferenceEquals(obj, null) || obj.destroyed ? null : obj;
    }

    public partial class ScriptableObject : Object
    {
        public static T CreateInstance<T>() where T : ScriptableObject
        {
            var created = (T)Activator.CreateInstance(typeof(T), true);
            UnityBridge.Loader.Enable(created);
            return created;
        }
    }

    public partial class GameObject : Object
    {
        Transform ownTransform;

        public GameObject() { }
        public GameObject(string name) { this.name = name; }

        public bool activeInHierarchy => true;
        public Transform transform => ownTransform ?? (ownTransform = new Transform { gameObject = this });
    }

    public partial class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
    }

    public partial class Transform : Component
    {
        public Vector3 position { get; set; }
    }

    public partial class Behaviour : Component { }

    public partial class MonoBehaviour : Behaviour
    {
        // There are no frames, so a coroutine runs up to its first yield and no further.
        public Coroutine StartCoroutine(IEnumerator routine)
        {
            routine.MoveNext();
            return new Coroutine();
        }
    }

    public partial class YieldInstruction { }
    public partial class Coroutine : YieldInstruction { }
    public partial class WaitForEndOfFrame : YieldInstruction { }

    // Only as the types of fields.
    public partial class AudioClip : Object { }
    public partial class Material : Object { }
    public partial class Sprite : Object { }
    public partial class TextAsset : Object { }
    public partial class Texture : Object { }
    public partial class Texture2D : Texture { }

    public interface ISerializationCallbackReceiver
    {
        void OnBeforeSerialize();
        void OnAfterDeserialize();
    }
}

namespace UnityEditor
{
    using Object = UnityEngine.Object;

    // Editor builds call these while editing an asset. Nothing is ever saved here.
    public partial class AssetDatabase
    {
        public static void AddObjectToAsset(Object objectToAdd, Object assetObject) { }
        public static void AddObjectToAsset(Object objectToAdd, string path) { }
        public static void CreateAsset(Object asset, string path) { }
    }

    public partial class EditorUtility
    {
        public static void SetDirty(Object target) { }
    }
}
