// A game's own tasks, which their twins in ../twins.py match.
using System.Collections.Generic;
using System.Linq;
using Behaviours;
using Behaviours.Graph;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;
using UnityEngine;
using UnityEngine.Serialization;

namespace Arcade
{
    [Output(Title = "Result", Type = ValueType.Float)]
    public class Luck : Task
    {
        public int sides = 6;

        RuntimeValueData Result(RuntimeTaskData data)
        {
            int face = Random.Range(0, sides);
            float luck = Random.value < 0.5f ? face : Random.Range(-1f, 1f);
            return new RuntimeValueData("", ValueType.Float) { fValue = luck };
        }
    }

    public enum Finish { Matt, Gloss }

    [System.Serializable]
    public class Coat
    {
        public string label;
        public int layers = 2;
    }

    [Input(Title = "Sync"), Output(Title = "Sync")]
    public class Paint : Task
    {
        [Header("Looks"), Tooltip("The colour")] public Color tint = Color.white;
        [SerializeField, Range(0, 9)] private long serial;
        public Transform target;
        public Finish[] finishes;
        public List<Coat> coats;
        [System.NonSerialized] public int strokes;
        public Dictionary<string, int> stock;

        int enabledTimes;

        public override void OnEnable() { enabledTimes++; }

        void Sync(RuntimeTaskData data)
        {
            System.Console.WriteLine("The console is not the way back to Python.");
            string listed = string.Join(",", finishes) + string.Concat(coats.Select(coat => coat.label + coat.layers));
            Debug.Log($"{tint.g} {serial} {target != null} {listed} {enabledTimes}");
            data.sync("Sync");
        }
    }

    [Output(Title = "Result", Type = ValueType.Integer)]
    public class Renamed : Task
    {
        [FormerlySerializedAs("amount")] public int quantity;

        RuntimeValueData Result(RuntimeTaskData data) =>
            new RuntimeValueData("", ValueType.Integer) { iValue = quantity };
    }
}
